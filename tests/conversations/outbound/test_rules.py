from datetime import UTC, datetime, timedelta

import pytest

from conversations.models import Conversation, Message
from conversations.outbound import rules

NOW = datetime(2027, 3, 1, 12, tzinfo=UTC)
HOUR = timedelta(hours=1)
MESSAGES = {
    "bot's reply": {"author": "bot"},
    "bot's news": {"author": "bot", "unprompted": True},
    "order news": {"author": "system", "unprompted": True},
    "staff's text": {"author": "staff"},
    "template": {"author": "staff", "kind": "template", "unprompted": True},
}
CHATS = {
    "open": {},
    "waiting": {"state": "waiting"},
    "with a person": {"state": "human"},
    "a second before the window closes": {"last_inbound_at": NOW - 24 * HOUR + timedelta(seconds=1)},
    "closed": {"last_inbound_at": NOW - 24 * HOUR},
    "never wrote": {"last_inbound_at": None},
    "just opted out": {"opted_out_at": NOW - HOUR},
    "opted out and wrote again": {"opted_out_at": NOW - 2 * HOUR},
}
# One decision for each of MESSAGES, in that order.
DECISIONS = {
    "open": "send send send send send",
    "waiting": "send send send send send",
    "with a person": "talks_over_a_person hold send send send",
    "a second before the window closes": "send send send send send",
    "closed": "window_closed hold hold window_closed send",
    "never wrote": "window_closed hold hold window_closed send",
    "just opted out": "send opted_out opted_out opted_out opted_out",
    "opted out and wrote again": "send opted_out opted_out send opted_out",
}


def decisions(chat, *, blocked):
    conversation = Conversation(**{"last_inbound_at": NOW - HOUR, **CHATS[chat]})
    return [rules.decide(Message(**fields), conversation, blocked=blocked, now=NOW) for fields in MESSAGES.values()]


@pytest.mark.parametrize("chat", CHATS)
def test_what_may_be_sent(chat):
    assert decisions(chat, blocked=False) == DECISIONS[chat].split()


@pytest.mark.parametrize("chat", CHATS)
def test_nothing_goes_to_a_blocked_client(chat):
    assert set(decisions(chat, blocked=True)) == {"blocked"}

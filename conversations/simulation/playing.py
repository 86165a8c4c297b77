"""Plays one scenario once, in a throwaway sandbox chat."""

import dataclasses
import json
import re
import uuid
from dataclasses import dataclass

from common.text import plain
from conversations.clients import privacy
from conversations.models import Conversation, Message, Scenario, Turn
from conversations.models.turns import RecordedCall
from conversations.sending import sender
from conversations.simulation import expectations, judging, sandbox
from conversations.simulation.expectations import Miss
from conversations.turns import turn
from conversations.workers import leases
from skills_app.tools import Json

TAP = re.compile(r"(?:tap|toca|tocar)\s*:\s*(?P<title>.+)", re.IGNORECASE)
LONGEST_RESULT = 1500


@dataclass(frozen=True)
class Play:
    """It passed if no expectation was missed."""

    missed: list[Miss]
    turns: list[Turn]
    chat: list[Json]
    verdicts: list[judging.Judgement]

    @property
    def misses(self) -> list[str]:
        return [str(miss) for miss in self.missed]

    def as_json(self) -> Json:
        return {
            "missed": [dataclasses.asdict(miss) for miss in self.missed],
            "chat": self.chat,
            "verdicts": [dataclasses.asdict(verdict) for verdict in self.verdicts],
        }


def play(scenario: Scenario, *, drafts: bool) -> Play:
    address = f"scenario:{uuid.uuid4().hex}"
    conversation = sandbox.create(channel=Conversation.Channel.SCENARIO, address=address, name="", drafts=drafts)
    try:
        missed = _act(conversation, expectations.lines(scenario.messages))
        conversation.refresh_from_db()
        turns = list(conversation.turns.order_by("pk"))
        missed += expectations.missed(scenario, conversation, turns)
        verdicts, judges_turn = judging.judge(conversation, expectations.lines(scenario.judged))
        missed += [verdict.miss for verdict in verdicts if verdict.miss]
        return Play(missed, [*turns, judges_turn] if judges_turn else turns, _chat(conversation, turns), verdicts)
    finally:
        privacy.erase(conversation.client)


def _act(conversation: Conversation, lines: list[str]) -> list[Miss]:
    """It stops at a button that was not offered, because what follows would make no sense."""
    for line in lines:
        if tap := TAP.fullmatch(line):
            if not _tap(conversation, tap["title"]):
                return [Miss("no_button", tap["title"])]
        else:
            sandbox.write(conversation, line)
        for lease in leases.claim_conversations(1, only=conversation.pk):
            turn.run(lease)
        sender.flush(conversation.pk)
    return []


def _tap(conversation: Conversation, title: str) -> bool:
    """The newest button with that title, if there is one."""
    for offer in conversation.messages.filter(direction=Message.Direction.OUT).order_by("-pk"):
        for option in offer.options:
            if plain(option["title"]) == plain(title):
                sandbox.write(conversation, option["title"], tapped=option["id"], offer=offer)
                return True
    return False


def _chat(conversation: Conversation, turns: list[Turn]) -> list[Json]:
    """For conversations/scenario_result.html. A turn's tools come after the last message that it answered."""
    chat = []
    for message in conversation.messages.without_notes().order_by("pk"):
        answering = [one for one in turns if one.last_message_id == message.pk]
        chat.append(
            {
                "from_customer": message.inbound,
                "tapped": message.kind == Message.Kind.BUTTON,
                "text": message.text or ", ".join(str(file) for file in message.attachments.all()),
                "options": [option["title"] for option in message.options],
                "calls": [_call(call) for one in answering for call in one.calls],
                "stopped": [block["draft"] for one in answering for block in one.blocks],
            }
        )
    return chat


def _call(call: RecordedCall) -> Json:
    return {
        "tool": call["tool"],
        "arguments": json.dumps(call["arguments"], ensure_ascii=False),
        "result": call["result"][:LONGEST_RESULT],
        "is_error": call["is_error"],
    }

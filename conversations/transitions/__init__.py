"""Every way in which a conversation changes. docs/architecture.md has the diagram.

The caller holds the conversation's lock (Conversation.lock), and passes the instance that locking returned. A
transition keeps the state, the waiting time and the outbox in step. Where an escalation or its ticket must follow, it
announces an event.
"""

from conversations.transitions.of_merges import absorb, move_to_client
from conversations.transitions.of_messages import (
    customer_wrote,
    message_queued,
    message_withdrawn,
    number_changed,
    opt_in,
    opt_out,
)
from conversations.transitions.of_staff import (
    assign,
    client_blocked,
    dismiss,
    draft_settled,
    hand_back,
    held_reply_withdrawn,
    request_met,
    snooze,
    staff_held_a_reply,
    staff_looked,
    staff_replied,
    take,
    wake,
)
from conversations.transitions.of_turns import (
    TurnEnd,
    end_episode,
    escalate,
    request_handoff,
    staff_reminded,
    turn_finished,
    turn_overtaken,
)

__all__ = [
    "TurnEnd",
    "absorb",
    "assign",
    "client_blocked",
    "customer_wrote",
    "dismiss",
    "draft_settled",
    "end_episode",
    "escalate",
    "hand_back",
    "held_reply_withdrawn",
    "message_queued",
    "message_withdrawn",
    "move_to_client",
    "number_changed",
    "opt_in",
    "opt_out",
    "request_handoff",
    "request_met",
    "snooze",
    "staff_held_a_reply",
    "staff_looked",
    "staff_reminded",
    "staff_replied",
    "take",
    "turn_finished",
    "turn_overtaken",
    "wake",
]

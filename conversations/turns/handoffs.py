"""Handoffs that code decides on during a turn. They go through the same tool as the model's."""

import dataclasses

from django.utils.translation import gettext as _

from common.text import join_filled
from conversations.context import TurnContext
from conversations.models import Reason
from conversations.wording import intents
from conversations.wording.intents import Intent
from skills_app import registry
from skills_app.tools import ErrorType, Json, Mode

TOOL = "escalate_to_human"
MESSAGES_QUOTED = 3
LONGEST_QUOTE = 600


def hand_off(ctx: TurnContext, reason: Reason, tried: str = "", *, about: str = "", silently: bool = False) -> None:
    """Calls a person, and stages the notice that tells the customer so. `tried` tells staff what happened.

    `about` is a Topic, for a matter that code can later see settled. With `silently`, there is no notice.
    """
    mode = ctx.mode
    if silently or ctx.hands_off_silently:
        mode = Mode.SILENT_HANDOFF
    elif mode == Mode.TAP_WITH_STAFF:
        mode = Mode.CODE  # unlike the tap's answer, the notice is dropped if a person takes the chat meanwhile
    own = dataclasses.replace(ctx, direct=True, mode=mode, handoff_about=about)
    outcome = registry.dispatch(TOOL, summary(ctx, reason, tried), own)
    # `not_allowed` means that a person or another worker has the chat. Anything else must make the turn run again.
    if outcome.error_type not in (None, ErrorType.NOT_ALLOWED):
        raise RuntimeError(f"The handoff failed: {outcome.error_type}")


def handed_off(ctx: TurnContext) -> bool:
    return ctx.handoff_notice is not None


def summary(ctx: TurnContext, reason: str, tried: str = "") -> Json:
    """The tool's arguments. With no model to sum the chat up, the customer's last words say what they want."""
    said = [message.said for message in [*ctx.earlier, *ctx.pending] if message.inbound]
    without_courtesies = [text for text in said if intents.of(text) == Intent.OTHER]
    wants = join_filled(" / ", without_courtesies[-MESSAGES_QUOTED:])[-LONGEST_QUOTE:]
    with_no_words = (
        _("To talk to a person.") if reason == Reason.CLIENT_REQUESTED else "".join(said[-1:])[-LONGEST_QUOTE:]
    )
    return {
        "reason": str(reason),
        "wants": wants or with_no_words or "—",
        "tried": tried or _("Nothing yet: the customer asked for a person."),
        "next_step": _("Read the conversation and answer the customer."),
    }

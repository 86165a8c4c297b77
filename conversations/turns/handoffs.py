"""Handoffs that code decides on. They go through the same tool as the model's."""

import dataclasses

from django.utils.translation import gettext as _

from conversations.context import TurnContext
from conversations.models import Reason
from conversations.receiving import intents
from skills_app import registry
from skills_app.tools import Json

TOOL = "escalate_to_human"


def summary(ctx: TurnContext, reason: str, tried: str = "") -> Json:
    said = [m.said for m in [*ctx.earlier, *ctx.pending] if m.inbound and intents.of(m.said) == intents.Intent.OTHER]
    return {
        "reason": str(reason),
        "wants": " / ".join(filter(None, said[-3:]))[-600:] or _("To talk to a person."),
        "tried": tried or _("Nothing yet: the customer asked for a person."),
        "next_step": _("Read the conversation and answer the customer."),
    }


def hand_off(ctx: TurnContext, reason: Reason, tried: str = "") -> None:
    outcome = registry.dispatch(TOOL, summary(ctx, reason, tried), dataclasses.replace(ctx, direct=True))
    # `not_allowed` means that a person or another worker has the chat. Anything else must make the turn run again.
    if outcome.is_error and outcome.result["error_type"] != "not_allowed":
        raise RuntimeError(f"The handoff failed: {outcome.result['error_type']}")


def tell_staff(ctx: TurnContext, reason: Reason, tried: str) -> None:
    """A handoff that the customer hears nothing of."""
    hand_off(dataclasses.replace(ctx, for_staff=True), reason, tried)


def handed_off(ctx: TurnContext) -> bool:
    return any(message.topic.startswith("handoff") for message in ctx.effects.staged)

"""Reviews a draft again when staff approve it. Prices and orders may have changed while it waited."""

import dataclasses

from django.utils.translation import gettext as _

from common.text import join_filled
from conversations import prompt
from conversations.context import TurnContext
from conversations.models import Draft
from conversations.turns import turn
from conversations.turns.review import verdict
from skills_app.tools import Outcome


def untrue_in(draft: Draft, *, edited: str | None) -> list[str]:
    """The figures and claims of the model's that no longer hold. Of an edited text, those that it has kept."""
    lines = []
    for message in draft.messages:
        if message.by_model or message.file:  # a photo's caption has its price
            lines += [message.text, *(option["title"] for option in message.options)]
    ctx = _as_it_is_now(draft)
    untrue = _untrue("\n".join(lines), ctx)
    if untrue and edited is not None:
        kept = _untrue("\n".join(edited if line == draft.text else line for line in lines), ctx)
        return [one for one in untrue if one in kept]
    return untrue


def _untrue(text: str, ctx: TurnContext) -> list[str]:
    found = verdict.on(text, ctx, prompt.build(ctx, media={}))
    return found.figures + ([_("what it says about an order")] if found.claims else [])


def _as_it_is_now(draft: Draft) -> TurnContext:
    """The draft's turn, with the records of this moment."""
    ctx = turn.load(draft.conversation)
    asked = list(draft.turn.messages.inbound().order_by("pk"))
    return dataclasses.replace(
        ctx,
        earlier=[message for message in ctx.earlier if message not in asked],
        pending=asked,
        text=join_filled("\n", [message.said for message in asked]),
        calls=[
            Outcome(one["tool"], one["arguments"], {"was": one["result"]}, one["is_error"]) for one in draft.turn.calls
        ],
    )

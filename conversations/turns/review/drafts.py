"""Reviews a draft again when staff approve it. Prices and orders may have changed while it waited."""

import dataclasses
import time

from django.db import transaction

from common.text import join_filled
from conversations import prompt
from conversations.context import TurnContext
from conversations.models import Draft, Turn
from conversations.models.turns import RecordedCheck
from conversations.turns import episode
from conversations.turns.review import figures, verdict
from skills_app.backends.base import seconds_for_checks
from skills_app.tools import Outcome


class CannotCheck(Exception):
    """No model could read the draft."""


def untrue_in(draft: Draft, *, edited: str | None) -> list[str]:
    """The model's figures and statements that no longer hold. Of an edited text, those that it has kept.

    It calls the checker, so no lock may be held. Raises CannotCheck, unless staff have made the words their own.
    """
    lines = []
    for message in draft.messages:
        if message.by_model or message.file:  # a photo's caption has its price
            lines += [message.text, *(option["title"] for option in message.options)]
    ctx = _as_it_is_now(draft)
    deadline = time.monotonic() + 2 * seconds_for_checks()
    given = prompt.build(ctx, episode.transcript(ctx.earlier, ctx.pending, {}))
    found = verdict.on("\n".join(lines), ctx, given, deadline=deadline)
    _record(draft, ctx.checks)
    statements = [problem.quote for problem in found.problems if problem.kind == "untrue"]
    if edited is not None:
        kept = "\n".join(edited if line == draft.text else line for line in lines)
        kept_figures = [*(figure.written for figure in figures.find(kept)), *figures.links(kept)]
        return [one for one in found.figures if one in kept_figures] + [one for one in statements if one in kept]
    if found.unchecked and not found.figures:
        raise CannotCheck
    return found.figures + statements


@transaction.atomic
def _record(draft: Draft, checks: list[RecordedCheck]) -> None:
    for turn in Turn.objects.select_for_update(no_key=True).filter(pk=draft.turn_id):
        turn.add_checks(checks)
        turn.save(update_fields=["checks", "cost"])


def _as_it_is_now(draft: Draft) -> TurnContext:
    """The draft's turn, with the records of this moment."""
    ctx = episode.load(draft.conversation)
    asked = list(draft.turn.messages.inbound().order_by("pk"))
    return dataclasses.replace(
        ctx,
        earlier=[message for message in ctx.earlier if message not in asked],
        pending=asked,
        text=join_filled("\n", [message.said for message in asked]),
        calls=[
            Outcome(one["tool"], one["arguments"], {"when_the_reply_was_written": one["result"]}, one["is_error"])
            for one in draft.turn.calls
        ],
    )

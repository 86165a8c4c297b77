"""Plays scenarios in throwaway sandbox chats, and compares the drafts with the published guides."""

import uuid
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection
from django.utils import translation
from django.utils.translation import gettext as _

from common.text import fold, one_line
from conversations import privacy
from conversations.models import Conversation, Job, Message, Scenario, Turn
from conversations.outbound import sending
from conversations.simulation import sandbox
from conversations.turns import episode, handoffs, turn
from conversations.workers import leases
from conversations.workers.jobs import Progress, job_kind
from skills_app.backends.base import Failure
from skills_app.models import Guide
from skills_app.tools import Json

MOST_REPEATS = 10
AT_ONCE = 4
MOST_SAVED_MESSAGES = 20
LONGEST_NAME = 80
NO_ESCALATION = "none"
# Which guides a scenario is played with.
PUBLISHED = "published"
DRAFT = "draft"


class Case(NamedTuple):
    scenario: Scenario
    variant: str


@dataclass(frozen=True)
class Play:
    """One playing of a case. It passed if no expectation was missed."""

    misses: list[str]
    turns: list[Turn]


def from_conversation(conversation: Conversation, *, up_to: Turn | None = None) -> Scenario:
    """The latest episode's messages, or the day's up to that turn, expecting what the bot did then."""
    newest_first = conversation.messages.inbound().exclude(text="").order_by("-pk")
    if up_to:
        newest_first = newest_first.filter(
            pk__lte=up_to.last_message_id, created_at__gte=up_to.started_at - episode.LENGTH
        )
    in_episode = newest_first.filter(pk__gt=conversation.episode_after)
    said = list(in_episode[:MOST_SAVED_MESSAGES]) or list(newest_first[:MOST_SAVED_MESSAGES])
    turns = list(Turn.objects.filter(pk__in=[message.turn_id for message in said if message.turn_id]))
    lines = [one_line(message.text) for message in reversed(said)]
    return Scenario.objects.create(
        name=lines[0][:LONGEST_NAME] if lines else _("New scenario"),
        messages="\n".join(lines),
        tools_called="\n".join(sorted(_tools_called(turns) - {"load_skill_guide"})),
        escalation=_first_escalation(turns),
        source=conversation,
    )


def run(scenarios: list[Scenario], *, repeats: int, progress: Progress) -> Json:
    """The result is stored on the job, and shown by conversations/scenario_run.html."""
    variants = [PUBLISHED, DRAFT] if Guide.objects.exclude(draft="").exists() else [PUBLISHED]
    cases = [Case(scenario, variant) for scenario in scenarios for variant in variants]
    plays = _play_all(cases, repeats=repeats, progress=progress)
    return {
        "repeats": repeats,
        "caveat": _caveat(_turns_of(list(plays.values()))),
        "totals": [
            {"variant": variant, **_totals([plays[Case(scenario, variant)] for scenario in scenarios])}
            for variant in variants
        ],
        "rows": [
            {"name": scenario.name, "variants": [_row(plays[Case(scenario, variant)]) for variant in variants]}
            for scenario in scenarios
        ],
    }


@dataclass(frozen=True)
class RunRequest:
    ids: list[int]
    repeats: int


@job_kind("run_scenarios", lane=Job.Lane.SCENARIOS, parameters=RunRequest)
def run_job(request: RunRequest, job: Job, progress: Progress) -> Json:
    return run(list(Scenario.objects.filter(pk__in=request.ids)), repeats=request.repeats, progress=progress)


def play(scenario: Scenario, *, drafts: bool) -> Play:
    address = f"scenario:{uuid.uuid4().hex}"
    conversation = sandbox.create(channel=Conversation.Channel.SCENARIO, address=address, name="", drafts=drafts)
    try:
        for text in _lines(scenario.messages):
            sandbox.write(conversation, text)
            for lease in leases.claim_conversations(1, only=conversation.pk):
                turn.run(lease)
            sending.flush(conversation.pk)
        turns = list(conversation.turns.order_by("pk"))
        replies = conversation.messages.filter(direction=Message.Direction.OUT).values_list("text", flat=True)
        misses = _misses(scenario, turns, fold("\n".join(replies)))
        if conversation.messages.filter(pending=True).exists():
            misses.insert(0, _("A message got no answer."))
        return Play(misses, turns)
    finally:
        privacy.erase(conversation.client)


def _play_all(cases: list[Case], *, repeats: int, progress: Progress) -> dict[Case, list[Play]]:
    language = translation.get_language()

    def in_thread(case: Case) -> Play:
        try:
            with translation.override(language):
                return play(case.scenario, drafts=case.variant == DRAFT)
        finally:
            connection.close()

    plan = [case for case in cases for _repeat in range(repeats)]
    plays: dict[Case, list[Play]] = defaultdict(list)
    connection.close()  # the threads need the pool's few connections
    with ThreadPoolExecutor(AT_ONCE) as threads:
        for position, played in enumerate(threads.map(in_thread, plan)):
            plays[plan[position]].append(played)
            progress((position + 1) / len(plan))
    return plays


def _misses(scenario: Scenario, turns: list[Turn], said: str) -> list[str]:
    """The expectations that were not met. `said` is all the replies, folded."""
    called = _tools_called(turns)
    misses = [_("Did not call %s.") % tool for tool in _lines(scenario.tools_called) if tool not in called]
    misses += [_("Called %s.") % tool for tool in _lines(scenario.tools_not_called) if tool in called]
    misses += [_("Did not say “%s”.") % line for line in _lines(scenario.text_present) if not _appears(line, said)]
    misses += [_("Said “%s”.") % line for line in _lines(scenario.text_absent) if _appears(line, said)]
    escalation = _first_escalation(turns)
    if scenario.escalation and scenario.escalation != escalation:
        reasons = {"expected": scenario.escalation, "got": escalation}
        misses.append(_("Escalation: expected %(expected)s, got %(got)s.") % reasons)
    return misses


def _appears(line: str, said: str) -> bool:
    """A line may give alternatives, with | between them."""
    alternatives = [fold(alternative.strip()) for alternative in line.split("|")]
    return any(alternative in said for alternative in alternatives if alternative)


def _caveat(turns: list[Turn]) -> str:
    if settings.AGENT_BACKEND == "menu":
        return _("Run without a model. These figures say nothing about the agent's quality.")
    if not _talks_to_claude():
        return _("Run against a stand-in, not Claude. These figures say nothing about the agent's quality.")
    if any(one.backend == "menu" or one.failure == Failure.OUTAGE for one in turns):
        return _("The model was unavailable for part of the run. Run it again.")
    return ""


def _talks_to_claude() -> bool:
    if settings.AGENT_BACKEND == "cli":
        return bool(settings.CLAUDE_CLI == "claude")
    return urlsplit(settings.ANTHROPIC_BASE_URL).hostname == "api.anthropic.com"


def _row(plays: list[Play]) -> Json:
    return {"passes": _passes(plays), "misses": sorted({miss for played in plays for miss in played.misses})}


def _totals(plays_of_each: list[list[Play]]) -> Json:
    turns = _turns_of(plays_of_each)
    tokens = (one.input_tokens + one.output_tokens + one.cache_read_tokens + one.cache_write_tokens for one in turns)
    return {
        "runs": sum(len(plays) for plays in plays_of_each),
        "passes": sum(_passes(plays) for plays in plays_of_each),
        "scenarios": len(plays_of_each),
        "always_passed": sum(_passes(plays) == len(plays) for plays in plays_of_each),
        "model_calls": sum(one.model_calls for one in turns),
        "tokens": sum(tokens),
        "cost": f"{sum((one.cost for one in turns), Decimal(0)):.4f}",
    }


def _passes(plays: list[Play]) -> int:
    return sum(not played.misses for played in plays)


def _turns_of(plays_of_each: list[list[Play]]) -> list[Turn]:
    return [one for plays in plays_of_each for played in plays for one in played.turns]


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _tools_called(turns: list[Turn]) -> set[str]:
    return {call["tool"] for one in turns for call in one.calls}


def _first_escalation(turns: list[Turn]) -> str:
    for one in turns:
        for call in one.calls:
            if call["tool"] == handoffs.TOOL and not call["is_error"]:
                return str(call["arguments"]["reason"])
    return NO_ESCALATION

"""Plays scenarios in throwaway sandbox chats, and compares the drafts with the published guides."""

import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from decimal import Decimal
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection
from django.utils import translation
from django.utils.translation import gettext as _

from common.text import fold
from conversations import privacy
from conversations.models import Conversation, Job, Message, Scenario, Turn
from conversations.outbound import sending
from conversations.simulation import sandbox
from conversations.turns import handoffs, turn
from conversations.workers import leases
from conversations.workers.jobs import Progress, job_kind
from skills_app.models import Guide
from skills_app.tools import Json

MOST_REPEATS = 10
AT_ONCE = 4


@dataclass(frozen=True)
class Play:
    misses: list[str]
    turns: list[Turn]


def from_conversation(conversation: Conversation) -> Scenario:
    """The latest episode's messages, expecting what the bot did then. Staff edit it from there."""
    messages = conversation.messages.filter(direction=Message.Direction.IN).exclude(text="").order_by("-pk")
    said = list(messages.filter(pk__gt=conversation.episode_after)[:20]) or list(messages[:20])
    turns = list(Turn.objects.filter(pk__in=[message.turn_id for message in said if message.turn_id]))
    lines = [" ".join(message.text.split()) for message in reversed(said)]
    return Scenario.objects.create(
        name=lines[0][:80] if lines else _("New scenario"),
        messages="\n".join(lines),
        tools_called="\n".join(sorted(_tools(turns) - {"load_skill_guide"})),
        escalation=next(iter(_reasons(turns)), "none"),
        source=conversation,
    )


def run(scenarios: list[Scenario], *, repeats: int, progress: Progress) -> Json:
    variants = ["published", "draft"] if Guide.objects.exclude(draft="").exists() else ["published"]
    plan = [(scenario, variant) for scenario in scenarios for variant in variants for _n in range(repeats)]
    language = translation.get_language()
    plays: dict[tuple[Scenario, str], list[Play]] = {}

    def in_worker(step: tuple[Scenario, str]) -> Play:
        try:
            with translation.override(language):
                return play(step[0], drafts=step[1] == "draft")
        finally:
            connection.close()

    connection.close()
    with ThreadPoolExecutor(AT_ONCE) as threads:
        for done, (step, played) in enumerate(zip(plan, threads.map(in_worker, plan), strict=True), 1):
            plays.setdefault(step, []).append(played)
            progress(done / len(plan))
    turns = [one for group in plays.values() for played in group for one in played.turns]
    return {
        "repeats": repeats,
        "caveat": _caveat(turns),
        "totals": [{"variant": v, **_totals([plays[scenario, v] for scenario in scenarios])} for v in variants],
        "rows": [{"name": s.name, "variants": [_row(plays[s, variant]) for variant in variants]} for s in scenarios],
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
        unanswered = conversation.messages.filter(pending=True).exists()
        return Play([_("A message got no answer.")] * unanswered + misses, turns)
    finally:
        privacy.erase(conversation.client)


def _misses(scenario: Scenario, turns: list[Turn], said: str) -> list[str]:
    tools, reasons = _tools(turns), _reasons(turns)

    def appears(line: str) -> bool:
        return any(fold(choice.strip()) in said for choice in line.split("|") if choice.strip())

    checks: list[tuple[str, Callable[[str], bool], str]] = [
        (scenario.tools_called, lambda tool: tool in tools, _("Did not call %s.")),
        (scenario.tools_not_called, lambda tool: tool not in tools, _("Called %s.")),
        (scenario.text_present, appears, _("Did not say “%s”.")),
        (scenario.text_absent, lambda line: not appears(line), _("Said “%s”.")),
    ]
    misses = [miss % line for lines, holds, miss in checks for line in _lines(lines) if not holds(line)]
    if scenario.escalation and scenario.escalation != (got := next(iter(reasons), "none")):
        misses.append(
            _("Escalation: expected %(expected)s, got %(got)s.") % {"expected": scenario.escalation, "got": got}
        )
    return misses


def _caveat(turns: list[Turn]) -> str:
    if settings.AGENT_BACKEND == "menu":
        return _("Run without a model. These figures say nothing about the agent's quality.")
    if settings.AGENT_BACKEND == "cli" and settings.CLAUDE_CLI != "claude":
        return _("Run against a stand-in, not Claude. These figures say nothing about the agent's quality.")
    if settings.AGENT_BACKEND != "cli" and urlsplit(settings.ANTHROPIC_BASE_URL).hostname != "api.anthropic.com":
        return _("Run against a stand-in, not Claude. These figures say nothing about the agent's quality.")
    if any(one.backend == "menu" or one.failure == "outage" for one in turns):
        return _("The model was unavailable for part of the run. Run it again.")
    return ""


def _row(plays: list[Play]) -> Json:
    return {"passes": sum(not p.misses for p in plays), "misses": sorted({miss for p in plays for miss in p.misses})}


def _totals(groups: list[list[Play]]) -> Json:
    turns = [one for plays in groups for played in plays for one in played.turns]
    return {
        "runs": sum(map(len, groups)),
        "passes": sum(not played.misses for plays in groups for played in plays),
        "scenarios": len(groups),
        "always_passed": sum(not any(played.misses for played in plays) for plays in groups),  # pass^k
        "model_calls": sum(one.model_calls for one in turns),
        "tokens": sum(t.input_tokens + t.output_tokens + t.cache_read_tokens + t.cache_write_tokens for t in turns),
        "cost": f"{sum((one.cost for one in turns), Decimal(0)):.4f}",
    }


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _tools(turns: list[Turn]) -> set[str]:
    return {call["tool"] for one in turns for call in one.calls}


def _reasons(turns: list[Turn]) -> list[str]:
    calls = [call for one in turns for call in one.calls]
    return [call["arguments"]["reason"] for call in calls if call["tool"] == handoffs.TOOL and not call["is_error"]]

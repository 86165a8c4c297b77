"""Makes scenarios from chats, runs them, and compares the drafts with the published guides."""

import dataclasses
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Q
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from common.events import receives
from common.text import one_line
from conversations.clients import anonymous, traces
from conversations.events import ErasingConversation
from conversations.models import Conversation, Job, Message, Scenario, Turn
from conversations.simulation import expectations, results
from conversations.simulation.playing import TAP, Play, play
from conversations.turns import episode
from conversations.wording import intents
from conversations.workers.jobs import Progress, job_kind
from skills_app import backends, registry
from skills_app.backends.base import ModelFailure
from skills_app.models import Guide
from skills_app.tools import Json

MOST_REPEATS = 10
AT_ONCE = 4
MOST_SAVED_MESSAGES = 20
# Which guides a scenario is played with.
PUBLISHED = "published"
DRAFT = "draft"


class Trial(NamedTuple):
    scenario: Scenario
    variant: str


def from_conversation(conversation: Conversation, *, up_to: Turn | None = None, **expected: str) -> Scenario:
    """The latest episode's messages, or the day's up to that turn, expecting what the bot did then and `expected`."""
    newest_first = conversation.messages.inbound().exclude(text="").order_by("-pk")
    if up_to:
        newest_first = newest_first.filter(
            pk__lte=up_to.last_message_id, created_at__gte=up_to.started_at - episode.LENGTH
        )
    in_episode = newest_first.filter(pk__gt=conversation.episode_after)
    said = list(in_episode[:MOST_SAVED_MESSAGES]) or list(newest_first[:MOST_SAVED_MESSAGES])
    turns = list(Turn.objects.filter(pk__in=[message.turn_id for message in said if message.turn_id]))
    lines = [_line(message) for message in reversed(said)]
    tools = expectations.tools_called(turns) & registry.names() - {"load_skill_guide"}
    messages = "\n".join(lines)
    return _saved_once(
        conversation,
        name=question_of(messages, conversation)[: traces.LONGEST_SCENARIO_NAME] or _("New scenario"),
        messages=messages,
        is_private=not conversation.sandbox,
        tools_called="\n".join(sorted(tools)),
        escalation=expectations.first_escalation(turns),
        **expected,
    )


def from_question(question: str, conversation: Conversation) -> Scenario:
    """It expects the bot to find an answer. `question` has none of the customer's details."""
    text = one_line(question)
    made = Scenario.objects.filter(source=conversation, messages=text, must_answer=True).first()
    name = text[: traces.LONGEST_SCENARIO_NAME]
    return made or _saved_once(
        conversation, name=name, messages=text, escalation=expectations.NO_ESCALATION, must_answer=True
    )


def question_of(messages: str, conversation: Conversation) -> str:
    """Returns the last thing that a scenario's messages ask, without the customer's details."""
    typed = [line for line in expectations.lines(messages) if not TAP.fullmatch(line)]
    last_question = [line for line in typed if intents.is_a_question(line)][-1:]
    return anonymous.question_in("\n".join(last_question or typed), conversation.client)


@transaction.atomic
def _saved_once(conversation: Conversation, **fields: object) -> Scenario:
    """A double click gives the same scenario."""
    Conversation.lock(conversation.pk)
    same = Scenario.objects.filter(source=conversation, **fields).first()
    return same or Scenario.objects.create(source=conversation, **fields)


def _line(message: Message) -> str:
    text = one_line(message.text)
    return _("tap: %(title)s") % {"title": text} if message.kind == Message.Kind.BUTTON else text


def run(scenarios: list[Scenario], *, repeats: int, progress: Progress) -> results.RunResult:
    """conversations/scenario_run.html shows the result."""
    variants = [PUBLISHED, DRAFT] if Guide.objects.exclude(draft="").exists() else [PUBLISHED]
    cases = [Trial(scenario, variant) for scenario in scenarios for variant in variants]
    plays = _play_all(cases, repeats=repeats, progress=progress)
    caveat = _caveat(_turns_of(list(plays.values())))
    return {
        "repeats": repeats,
        "caveat": _(caveat) if caveat else "",
        "caveat_in_english": caveat,
        "totals": [
            _totals(variant, [plays[Trial(scenario, variant)] for scenario in scenarios]) for variant in variants
        ],
        "rows": [
            {
                "name": scenario.name,
                "id": scenario.pk,
                "source": scenario.source_id,
                "checks": [dataclasses.asdict(check) for check in expectations.checks(scenario)],
                "variants": [_score(plays[Trial(scenario, variant)]) for variant in variants],
                "runs": [[played.as_json() for played in plays[Trial(scenario, variant)]] for variant in variants],
            }
            for scenario in scenarios
        ],
    }


@dataclass(frozen=True)
class RunRequest:
    ids: list[int]
    repeats: int


@job_kind("run_scenarios", lane=Job.Lane.SCENARIOS, parameters=RunRequest)
def run_job(request: RunRequest, job: Job, progress: Progress) -> Json:
    return dict(run(list(Scenario.objects.filter(pk__in=request.ids)), repeats=request.repeats, progress=progress))


@receives(ErasingConversation)
def forget_results_with_their_words(event: ErasingConversation) -> None:
    """A result holds the messages of every scenario that was run."""
    conversation = event.conversation
    if conversation.sandbox:
        return
    has_their_words = Q(result__rows__contains=[{"source": conversation.pk}])
    for pk in conversation.scenario_set.values_list("pk", flat=True):
        has_their_words |= Q(parameters__ids__contains=[pk])
    Job.objects.filter(has_their_words, lane=Job.Lane.SCENARIOS).delete()


def _play_all(cases: list[Trial], *, repeats: int, progress: Progress) -> dict[Trial, list[Play]]:
    language = translation.get_language()

    def in_thread(case: Trial) -> Play:
        try:
            with translation.override(language):
                return play(case.scenario, drafts=case.variant == DRAFT)
        finally:
            connection.close()

    plan = [case for case in cases for _repeat in range(repeats)]
    plays: dict[Trial, list[Play]] = defaultdict(list)
    connection.close()  # the threads need the pool's few connections
    with ThreadPoolExecutor(AT_ONCE) as threads:
        for position, played in enumerate(threads.map(in_thread, plan)):
            plays[plan[position]].append(played)
            progress((position + 1) / len(plan))
    return plays


def _caveat(turns: list[Turn]) -> str:
    if backends.configured() == "menu":
        return gettext_noop("Run without a model. These figures say nothing about the agent's quality.")
    if not _talks_to_claude():
        return gettext_noop("Run against a stand-in, not Claude. These figures say nothing about the agent's quality.")
    if any(one.backend == "menu" or one.failure == ModelFailure.OUTAGE for one in turns):
        return gettext_noop("The model was unavailable for part of the run. Run it again.")
    return ""


def _talks_to_claude() -> bool:
    if backends.configured() == "cli":
        return bool(settings.CLAUDE_CLI == "claude")
    return urlsplit(settings.ANTHROPIC_BASE_URL).hostname == "api.anthropic.com"


def _score(plays: list[Play]) -> results.Score:
    return {"passes": _passes(plays), "misses": sorted({miss for played in plays for miss in played.misses})}


def _totals(variant: str, plays_of_each: list[list[Play]]) -> results.Totals:
    turns = _turns_of(plays_of_each)
    tokens = (one.input_tokens + one.output_tokens + one.cache_read_tokens + one.cache_write_tokens for one in turns)
    return {
        "variant": variant,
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

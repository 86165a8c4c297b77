"""Customers' questions that the documents do not answer, grouped."""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from commerce import catalogue
from commerce.orders import requests
from common.text import words
from conversations.clients import anonymous
from conversations.models import Business, Conversation, Turn
from conversations.wording import intents
from escalations.models import Escalation, HandledGap
from escalations.reports.alikes import Alikes
from knowledge import language, vocabulary
from knowledge.search import search

PERIOD = timedelta(days=30)
MOST_QUESTIONS = 2000
MOST_GAPS = 100
GAPS_SEARCHED_TOGETHER = 10  # each search costs a few queries, and a long one keeps the catalogue's index locked
MOST_WORDINGS = 4
MOST_THINGS = 5
MOST_STEMS_OF_A_BARE_REQUEST = 3  # "quiero hablar con una persona" asks nothing that a document could answer
CHAT_FIELDS = ["sandbox", "sample", *(f"client__{name}" for name in anonymous.DETAILS)]
COUNTED = ~Q(conversation__channel=Conversation.Channel.SCENARIO)


class UnansweredQuestion(NamedTuple):
    text: str  # without the customer's details
    conversation_id: int
    at: datetime
    escalated: bool
    simulated: bool


@dataclass
class Gap:
    stems: frozenset[str]
    asked: list[UnansweredQuestion] = field(default_factory=list)  # newest first

    @property
    def questions(self) -> list[str]:
        return [question.text for question in self.asked]

    @property
    def wordings(self) -> list[str]:
        return list(dict.fromkeys(self.questions))[:MOST_WORDINGS]

    @property
    def last_at(self) -> datetime:
        return self.asked[0].at

    @property
    def escalated(self) -> int:
        return sum(question.escalated for question in self.asked)

    @property
    def simulated(self) -> int:
        return sum(question.simulated for question in self.asked)


def find() -> list[Gap]:
    """The most asked, first. One leaves once a search answers it, however that came about."""
    most_asked_first = sorted(_grouped(), key=lambda gap: len(gap.asked), reverse=True)
    return list(itertools.islice(_still_unanswered(most_asked_first), MOST_GAPS))


def dismiss(question: str) -> None:
    """It comes back if somebody asks again."""
    HandledGap.objects.create(stems=sorted(_stems({question})[question]))


def chats_that_asked(question: str) -> list[Conversation]:
    """In those very words, as the page shows them. The newest is first."""
    ids = [asked.conversation_id for asked in _questions(timezone.now() - PERIOD) if asked.text == question]
    return list(Conversation.objects.without_scenarios().filter(pk__in=ids).order_by("-last_message_at"))


def _grouped() -> list[Gap]:
    since = timezone.now() - PERIOD
    questions = _questions(since)
    stems_of = _stems({question.text for question in questions})
    dismissed = Alikes[datetime]()
    for row in HandledGap.objects.filter(at__gte=since).order_by("-at"):
        dismissed.add(frozenset(row.stems), row.at)
    known = Alikes[Gap]()
    gaps = []
    for question in questions:
        stems = stems_of[question.text]
        dismissed_at = dismissed.first_like(stems)
        if _asks_nothing(question.text, stems) or (dismissed_at and question.at <= dismissed_at):
            continue
        gap = known.first_like(stems)
        if gap is None:
            gap = Gap(stems)
            known.add(stems, gap)
            gaps.append(gap)
        gap.asked.append(question)
    return gaps


@functools.lru_cache(maxsize=2 * MOST_QUESTIONS)
def _asks_nothing(text: str, stems: frozenset[str]) -> bool:
    """Such as "si dale", a number, a greeting, or a bare request for a person."""
    has_letters = any(character.isalpha() for character in text)
    if not has_letters or not stems:
        return True
    if intents.of(text) != intents.Intent.OTHER:
        return True
    return len(stems) <= MOST_STEMS_OF_A_BARE_REQUEST and intents.wants_a_person(text)


def _still_unanswered(gaps: list[Gap]) -> Iterator[Gap]:
    """Each without those of its wordings that now have an answer."""
    for start in range(0, len(gaps), GAPS_SEARCHED_TOGETHER):
        batch = gaps[start : start + GAPS_SEARCHED_TOGETHER]
        answered = _answered({wording for gap in batch for wording in gap.wordings})
        for gap in batch:
            if not answered.issuperset(gap.wordings):
                yield Gap(gap.stems, [question for question in gap.asked if question.text not in answered])


def _answered(questions: set[str]) -> set[str]:
    """Those that a document answers, or that name only things which the catalogue has."""
    index_version = vocabulary.current().version
    by_documents = {question for question in questions if _is_in_the_documents(question, index_version)}

    things_in = {question: requests.things_named(question)[:MOST_THINGS] for question in questions - by_documents}
    things = list({thing for named in things_in.values() for thing in named})
    rankings = catalogue.rank(things, most=1)
    on_sale = {thing for thing, ranking in zip(things, rankings, strict=True) if ranking.match == "all_terms"}
    return by_documents | {question for question, named in things_in.items() if named and on_sale.issuperset(named)}


@functools.lru_cache(maxsize=2 * MOST_QUESTIONS)
def _is_in_the_documents(question: str, index_version: UUID | None) -> bool:
    """The version is part of the cache's key, so any change to a document or a synonym brings a new search."""
    return not search(question, limit=1).is_weak


def _questions(since: datetime) -> list[UnansweredQuestion]:
    """Newest first. One that a customer asked several times counts once."""
    turns = Turn.objects.filter(COUNTED, started_at__gte=since, outcome__in=Turn.REPLIED).order_by("-started_at")
    unanswered = turns.exclude(unanswered_question="").values_list("conversation", "unanswered_question", "started_at")
    escalations = Escalation.objects.filter(COUNTED, created_at__gte=since).order_by("-pk")
    escalated = escalations.exclude(question="").values_list("conversation", "question", "created_at")
    # The oldest of the unanswered first, so that a later one, or an escalation, takes its place below.
    rows = [(*row, False) for row in reversed(list(unanswered[:MOST_QUESTIONS]))]
    rows += [(*row, True) for row in escalated[:MOST_QUESTIONS]]
    chats = Conversation.objects.select_related("client").only(*CHAT_FIELDS).in_bulk({pk for pk, *_rest in rows})

    by_chat_and_text: dict[tuple[int, str], UnansweredQuestion] = {}
    for pk, said, at, was_escalated in rows:
        if chat := chats.get(pk):
            text = anonymous.question_in(said, chat.client)
            by_chat_and_text[pk, text] = UnansweredQuestion(
                text, pk, at, was_escalated, chat.sandbox and not chat.sample
            )
    return sorted(by_chat_and_text.values(), key=lambda question: (question.at, question.escalated), reverse=True)


def _stems(questions: set[str]) -> dict[str, frozenset[str]]:
    """For each question, the stems of its words without the stop words of the language that it is written in."""
    own_language = "english" if Business.current().language == "en" else "spanish"
    words_of = {}
    for question in questions:
        written_in = language.detect(words(question), [own_language, *language.STOP_WORDS])
        words_of[question] = language.content_words(question, written_in)
    stems_of = language.stems({word for found in words_of.values() for word in found}, [own_language])
    return {
        question: frozenset(stem for word in found for stem in stems_of.get(word, ()))
        for question, found in words_of.items()
    }

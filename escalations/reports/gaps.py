"""Questions that the documents did not answer, grouped, and the way from one to a draft document."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common import audit
from common.permissions import require_user
from common.text import clean, one_line, words
from conversations.models import Business, Message, Turn
from conversations.receiving import intents
from escalations.models import Escalation, HandledGap
from escalations.reports.alikes import Alikes
from knowledge import documents, language
from knowledge.models import Document

PERIOD = timedelta(days=30)
MOST_QUESTIONS = 2000
MOST_GAPS = 100
MOST_WORDINGS = 4
LONGEST_QUESTION = 500
LONGEST_TITLE = 120
MESSAGES_BEFORE_A_REPLY = 5
MOST_STEMS_OF_A_BARE_REQUEST = 3  # "quiero hablar con una persona" asks nothing that a document could answer
# Rows of real chats and of the sample's history, but not of the simulator.
COUNTED = Q(conversation__sandbox=False) | Q(conversation__sample=True)


class Question(NamedTuple):
    text: str
    at: datetime
    escalated: bool


@dataclass
class Gap:
    stems: frozenset[str]
    last_at: datetime
    questions: list[str] = field(default_factory=list)
    escalated: int = 0

    @property
    def wordings(self) -> list[str]:
        return list(dict.fromkeys(self.questions))[:MOST_WORDINGS]


def find() -> list[Gap]:
    """Most asked first."""
    since = timezone.now() - PERIOD
    questions = _questions(since)
    stems_of = _stems({question.text for question in questions})
    handled = Alikes[datetime]()
    for row in HandledGap.objects.filter(at__gte=since).order_by("-at"):
        handled.add(frozenset(row.stems), row.at)
    known = Alikes[Gap]()
    gaps: list[Gap] = []
    for question in questions:
        stems = stems_of[question.text]
        is_bare_request = len(stems) <= MOST_STEMS_OF_A_BARE_REQUEST and intents.wants_a_person(question.text)
        last_handled = handled.first_like(stems)
        if not stems or is_bare_request or (last_handled and question.at <= last_handled):
            continue
        gap = known.first_like(stems)
        if gap is None:
            gap = Gap(stems, question.at)
            known.add(stems, gap)
            gaps.append(gap)
        gap.questions.append(question.text)
        if question.escalated:
            gap.escalated += 1
    return sorted(gaps, key=lambda gap: len(gap.questions), reverse=True)


def page(request: HttpRequest) -> HttpResponse:
    user = require_user(request, "knowledge.view_document")
    if request.method != "POST":
        context = {"title": _("Gaps"), "gaps": find()[:MOST_GAPS], "days": PERIOD.days}
        return render(request, "escalations/gaps.html", admin.site.each_context(request) | context)
    require_user(request, "knowledge.add_document")
    question = clean(request.POST.get("question", ""))[:LONGEST_QUESTION]
    HandledGap.objects.create(stems=sorted(_stems({question})[question]))
    if "dismiss" in request.POST:
        return redirect("gaps")
    return _draft(question, _("Write the answer here."), user)


@require_POST
def draft_from_reply(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_user(request, "knowledge.add_document", "conversations.view_conversation")
    reply = get_object_or_404(Message, pk=pk, direction=Message.Direction.OUT, author=Message.Author.STAFF)
    return _draft(_question_answered_by(reply), reply.text, user)


def _questions(since: datetime) -> list[Question]:
    """Newest first. One that a customer asked several times counts once."""
    turns = Turn.objects.filter(COUNTED, started_at__gte=since, outcome__in=Turn.REPLIED).order_by("-started_at")
    unanswered = turns.exclude(unanswered_question="").values_list("conversation", "unanswered_question", "started_at")
    escalations = Escalation.objects.filter(COUNTED, created_at__gte=since).order_by("-pk")
    escalated = escalations.exclude(question="").values_list("conversation", "question", "created_at")

    by_chat_and_text: dict[tuple[int, str], Question] = {}
    for chat, text, at in unanswered[:MOST_QUESTIONS]:
        by_chat_and_text.setdefault((chat, text), Question(text, at, escalated=False))
    for chat, text, at in escalated[:MOST_QUESTIONS]:
        by_chat_and_text[chat, text] = Question(text, at, escalated=True)
    return sorted(by_chat_and_text.values(), key=lambda question: (question.at, question.escalated), reverse=True)


def _question_answered_by(reply: Message) -> str:
    """The customer's latest words before it, passing over taps and requests for a person."""
    before = reply.conversation.messages.inbound().filter(pk__lt=reply.pk).order_by("-pk")
    for message in before[:MESSAGES_BEFORE_A_REPLY]:
        if message.said and message.kind != Message.Kind.BUTTON and not intents.wants_a_person(message.said):
            return message.said
    return ""


def _draft(question: str, answer: str, user: User) -> HttpResponse:
    title = one_line(question)[:LONGEST_TITLE] or _("New document")
    document = documents.save(Document(title=title, body=f"# {title}\n\n{answer}", published=False), user=user)
    audit.record(user, document, _("Drafted from a customer's question"))
    return redirect("admin:knowledge_document_change", document.pk)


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

"""Questions that the documents did not answer, grouped, and the way from one to a draft document."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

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
from common.text import clean, words
from conversations.models import Business, Message, Turn
from conversations.receiving import intents
from escalations.models import Escalation, HandledGap
from knowledge import documents, language
from knowledge.models import Document

PERIOD = timedelta(days=30)
MOST_QUESTIONS = 2000
ALIKE = 0.5  # the share of their stems that two questions must have in common
COUNTED = Q(conversation__sandbox=False) | Q(conversation__sample=True)


@dataclass
class Gap:
    stems: frozenset[str]
    last_at: datetime
    questions: list[str] = field(default_factory=list)
    escalated: int = 0

    @property
    def wordings(self) -> list[str]:
        return list(dict.fromkeys(self.questions))[:4]


def find() -> list[Gap]:
    """Most asked first."""
    since = timezone.now() - PERIOD
    unfound = Turn.objects.filter(COUNTED, started_at__gte=since, outcome=Turn.Outcome.ANSWERED).exclude(
        unanswered_question=""
    )
    escalated = Escalation.objects.filter(COUNTED, created_at__gte=since).exclude(question="")
    asked: dict[tuple[int, str], tuple[datetime, bool]] = {}
    for chat, text, at in unfound.order_by("-started_at").values_list(
        "conversation", "unanswered_question", "started_at"
    )[:MOST_QUESTIONS]:
        asked.setdefault((chat, text), (at, False))
    for chat, text, at in escalated.order_by("-pk").values_list("conversation", "question", "created_at")[
        :MOST_QUESTIONS
    ]:
        asked[chat, text] = (at, True)
    stems = _stems([text for _chat, text in asked])
    handled = [(frozenset(row.stems), row.at) for row in HandledGap.objects.filter(at__gte=since)]
    found: list[Gap] = []
    for (_chat, text), (at, with_person) in sorted(asked.items(), key=lambda item: item[1], reverse=True):
        just_a_request = intents.wants_a_person(text) and len(stems[text]) <= 3
        if not stems[text] or just_a_request or any(at <= when and _alike(stems[text], done) for done, when in handled):
            continue
        gap = next((gap for gap in found if _alike(gap.stems, stems[text])), None)
        if gap is None:
            found.append(gap := Gap(stems[text], at))
        gap.questions.append(text)
        gap.escalated += with_person
    return sorted(found, key=lambda gap: -len(gap.questions))


def page(request: HttpRequest) -> HttpResponse:
    user = require_user(request, "knowledge.view_document")
    if request.method == "POST":
        require_user(request, "knowledge.add_document")
        question = clean(request.POST.get("question", ""))[:500]
        HandledGap.objects.create(stems=sorted(_stems([question])[question]))
        return redirect("gaps") if "dismiss" in request.POST else _draft(question, _("Write the answer here."), user)
    context = {"title": _("Gaps"), "gaps": find()[:100], "days": PERIOD.days}
    return render(request, "escalations/gaps.html", admin.site.each_context(request) | context)


@require_POST
def draft_from_reply(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_user(request, "knowledge.add_document", "conversations.view_conversation")
    reply = get_object_or_404(Message, pk=pk, direction=Message.Direction.OUT, author=Message.Author.STAFF)
    before = reply.conversation.messages.filter(direction=Message.Direction.IN, pk__lt=pk).order_by("-pk")[:5]
    questions = (
        m.said for m in before if m.said and m.kind != Message.Kind.BUTTON and not intents.wants_a_person(m.said)
    )
    return _draft(next(questions, ""), reply.text, user)


def _draft(question: str, answer: str, user: User) -> HttpResponse:
    title = " ".join(question.split())[:120] or _("New document")
    document = documents.save(Document(title=title, body=f"# {title}\n\n{answer}", published=False), user=user)
    audit.record(user, document, _("Drafted from a customer's question"))
    return redirect("admin:knowledge_document_change", document.pk)


def _stems(questions: list[str]) -> dict[str, frozenset[str]]:
    own = "english" if Business.current().language == "en" else "spanish"
    spelled = {
        text: language.content_words(text, language.detect(words(text), [own, *language.STOP_WORDS]))
        for text in questions
    }
    stemmed = language.stems({word for found in spelled.values() for word in found}, [own])
    return {
        text: frozenset(stem for word in found for stem in stemmed.get(word, ())) for text, found in spelled.items()
    }


def _alike(one: frozenset[str], other: frozenset[str]) -> bool:
    return len(one & other) >= ALIKE * len(one | other)

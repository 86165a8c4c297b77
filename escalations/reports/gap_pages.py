"""The Gaps page, and the way from a customer's question to a draft document or a scenario."""

from django.contrib import admin
from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common import audit
from common.permissions import require_user
from common.text import clean, one_line
from conversations.admin.scenarios import after_saving
from conversations.clients import anonymous
from conversations.clients.traces import LONGEST_TITLE
from conversations.models import Conversation, DraftedDocument, Message
from conversations.simulation import scenarios
from conversations.wording import intents
from escalations.reports import gaps
from knowledge import documents, index
from knowledge.models import PLACEHOLDER, Document

LONGEST_QUESTION = 2000
MESSAGES_BEFORE_A_REPLY = 5


def page(request: HttpRequest) -> HttpResponse:
    user = require_user(request, "knowledge.view_document")
    if request.method != "POST":
        drafts = dict(Document.objects.filter(published=False).values_list("title", "pk"))
        rows = [(gap, _draft_of(gap, drafts)) for gap in gaps.find()]
        context = {"title": _("Gaps"), "gaps": rows, "days": gaps.PERIOD.days}
        return render(request, "escalations/gaps.html", admin.site.each_context(request) | context)
    question = clean(request.POST.get("question", ""))[:LONGEST_QUESTION]
    chats = gaps.chats_that_asked(question)
    if "scenario" in request.POST:
        require_user(request, "conversations.add_scenario")
        if not chats:
            raise Http404
        return after_saving(request, scenarios.from_question(question, chats[0]))
    require_user(request, "knowledge.add_document")
    if "dismiss" in request.POST:
        gaps.dismiss(question)
        return redirect("gaps")
    return _draft(question, str(PLACEHOLDER), chats, user)


@require_POST
def draft_from_reply(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_user(request, "knowledge.add_document", "conversations.view_conversation")
    reply = get_object_or_404(Message, pk=pk, direction=Message.Direction.OUT, author=Message.Author.STAFF)
    question = anonymous.question_in(_question_answered_by(reply), reply.conversation.client)
    return _draft(question, reply.text, [reply.conversation], user)


def _draft_of(gap: gaps.Gap, drafts: dict[str, int]) -> int | None:
    return next((drafts[title] for title in map(_title, gap.questions) if title in drafts), None)


def _title(question: str) -> str:
    return one_line(question)[:LONGEST_TITLE] or _("New document")


def _question_answered_by(reply: Message) -> str:
    """The customer's latest words before it, passing over taps and requests for a person."""
    before = reply.conversation.messages.inbound().filter(pk__lt=reply.pk).order_by("-pk")
    for message in before[:MESSAGES_BEFORE_A_REPLY]:
        if message.said and message.kind != Message.Kind.BUTTON and not intents.wants_a_person(message.said):
            return message.said
    return ""


@transaction.atomic
def _draft(question: str, answer: str, chats: list[Conversation], user: User) -> HttpResponse:
    """Opens the draft that there already is, as after a double click, or else makes one."""
    index.touch()  # it takes the documents' lock
    title = _title(question)
    body = f"# {title}\n\n{answer}".strip()
    drafts = Document.objects.filter(title=title, published=False)
    document = (drafts if answer == str(PLACEHOLDER) else drafts.filter(versions__body=clean(body))).first()
    if document is None:
        document = documents.save(Document(title=title, body=body, published=False), user=user)
        DraftedDocument.objects.bulk_create(DraftedDocument(document=document, conversation=chat) for chat in chats)
        audit.record(user, document, _("Drafted from a customer's question"))
    return redirect("admin:knowledge_document_change", document.pk)

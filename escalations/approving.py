"""Staff send, edit or discard a draft. The bot keeps the chat."""

import dataclasses

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from common import audit
from common.text import clean
from conversations import transitions
from conversations.models import Business, Conversation, Draft, Message
from conversations.outbound import from_staff, outbox, truth
from conversations.outbound.from_staff import ReplyRefused
from conversations.transitions import drafts, unanswered
from conversations.turns.review import drafts as draft_review
from escalations import replies
from skills_app.tools import Staged

Author = Message.Author
Status = Draft.Status


def approve(draft: Draft, *, user: User, text: str | None = None) -> None:
    """`text` takes the place of the model's own words, and goes as the user's. Raises ReplyRefused."""
    _refuse_unless_pending(draft)
    is_edited = text is not None and clean(text).strip() != draft.text.strip()
    try:
        untrue = draft_review.untrue_in(draft, edited=text if is_edited else None)
    except draft_review.CannotCheck:
        problem = _("Nothing was sent, because Claude could not check the draft again. Try again, or edit it.")
        raise ReplyRefused("not_checked", problem) from None
    if untrue:
        problem = _("Nothing was sent, because this is no longer true: %(what)s. Edit the draft, or discard it.")
        raise ReplyRefused("out_of_date", problem % {"what": "; ".join(untrue)})
    _send(draft, user=user, edited_text=text if is_edited else None)


@transaction.atomic
def _send(draft: Draft, *, user: User, edited_text: str | None) -> None:
    conversation = _lock_while_pending(draft)
    is_edited = edited_text is not None
    messages = draft.messages
    edited = None
    if is_edited:
        edited, messages = _with_text(messages, edited_text or "")
        draft.edited_text = edited.text if edited else ""

    business = Business.current().speaking(conversation.language)
    by_author = [(Author.STAFF if message is edited else Author.BOT, message) for message in messages]
    rows = outbox.rows_of_a_turn(conversation, by_author, business=business, turn=draft.turn)
    for row in rows:
        row.user = user
    from_staff.refuse_unless_sendable(rows[0], conversation)
    if not all(truth.still_holds(conversation, row) for row in rows):
        problem = _("Nothing was sent, because its quote, order or payment has changed since. Discard it, and answer.")
        raise ReplyRefused("out_of_date", problem)
    outbox.put(conversation, rows)
    drafts.end(draft, Status.EDITED if is_edited else Status.SENT, user)
    transitions.draft_settled(conversation)
    audit.record(user, conversation, _("Edited a draft") if is_edited else _("Approved a draft"))


@transaction.atomic
def discard(draft: Draft, *, user: User) -> None:
    """The customer has still had no answer, so the chat stays in Waiting if they need one."""
    conversation = _lock_while_pending(draft)
    drafts.end(draft, Status.DISCARDED, user)
    if not draft.writes and not unanswered.needs_a_reply(conversation):
        transitions.draft_settled(conversation)
    audit.record(user, conversation, _("Discarded a draft"))


def what_was_done(draft: Draft) -> list[str]:
    """Its turn's writes, in staff's words. One of an installed skill goes by its tool's name."""
    wordings = {
        "quote_order": _("Made quote #%(quote_ref)s"),
        "repeat_order": _("Made quote #%(quote_ref)s"),
        "create_order": _("Confirmed order #%(order_ref)s"),
        "cancel_order": _("Cancelled order #%(order_ref)s"),
        "create_payment_link": _("Made a payment link"),
        "create_ticket": _("Opened ticket #%(ticket_ref)s"),
        "update_ticket": _("Updated ticket #%(ticket_ref)s"),
        "create_client": _("Saved the client's details"),
        "update_client": _("Saved the client's details"),
        "escalate_to_human": _("Added to case #%(ticket_ref)s"),
    }
    done = [
        wordings[write["tool"]] % write["result"] if write["tool"] in wordings else write["tool"]
        for write in draft.writes
    ]
    return list(dict.fromkeys(done))


def _lock_while_pending(draft: Draft) -> Conversation:
    conversation = Conversation.lock_for(draft)
    _refuse_unless_pending(draft)
    return conversation


def _refuse_unless_pending(draft: Draft) -> None:
    draft.refresh_from_db()
    if draft.status == Status.PENDING:
        return
    if draft.status == Status.REPLACED:
        raise ReplyRefused("not_current", _("The customer has written again, so that draft was replaced."))
    outcome = {"what": draft.get_status_display(), "who": draft.user or "—"}
    raise ReplyRefused("not_current", _("That draft was already dealt with. %(what)s (%(who)s).") % outcome)


def _with_text(messages: list[Staged], text: str) -> tuple[Staged | None, list[Staged]]:
    """The message that has the text, and all of them. With no text, the model's words go and what code wrote stays."""
    own = next((message for message in messages if message.is_editable), None)
    others = [message for message in messages if message is not own]
    if not clean(text).strip() and others and not (own and own.options):
        return None, others
    edited = dataclasses.replace(own or Staged(""), text=replies.checked(text))
    position = messages.index(own) if own else 0
    return edited, [*others[:position], edited, *others[position:]]

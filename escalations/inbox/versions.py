"""Answers a poll with 304 and no body when the inbox would look as it did at the last one.

Postgres gives a row a new `xmin` whenever it is written, so a sum over the rows that a page shows changes with any of
them. Whatever is not listed here, such as a client's name in the list, shows within a minute.
"""

import re
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from common import prepared
from escalations.inbox.forms import ShownForm
from escalations.models import Presence

View = Callable[[HttpRequest], HttpResponse]
ETAG = re.compile(r'W/"(?P<user>[0-9]{1,9})-\w+"')  # weak, so that a proxy which compresses leaves it as it is
_LIST = {
    "with_staff": "conversations_conversation WHERE state <> 'bot' OR waiting_since IS NOT NULL",
    "open_tickets": "conversations_ticket WHERE status <> 'closed'",
    "drafts": "conversations_draft WHERE status = 'pending'",
    "unsent": "conversations_message WHERE status IN ('queued', 'sending', 'unknown') AND author = 'staff'",
    "retried": "conversations_message WHERE status IN ('queued', 'unknown') AND attempts > 0",
    "latest": "conversations_conversation ORDER BY last_message_at DESC LIMIT {rows:d}",
}
_LATEST_MESSAGES = "conversations_message WHERE conversation_id = %(chat)s ORDER BY id DESC LIMIT {messages:d}"
_ITS_CLIENT = "(SELECT client_id FROM conversations_conversation WHERE id = %(chat)s)"
_ITS_TICKETS = "conversations_ticket WHERE conversation_id = %(chat)s"
_CHAT = {
    "conversation": "conversations_conversation WHERE id = %(chat)s",
    "messages": _LATEST_MESSAGES,
    "files": f"conversations_attachment WHERE message_id = ANY(ARRAY(SELECT id FROM {_LATEST_MESSAGES}))",
    "client": f"conversations_client WHERE id = {_ITS_CLIENT}",
    "accounts": f"commerce_account WHERE client_id = {_ITS_CLIENT}",
    "orders": "commerce_order WHERE conversation_id = %(chat)s",
    "charges": "commerce_charge WHERE conversation_id = %(chat)s",
    "quotes": "commerce_quote WHERE conversation_id = %(chat)s AND status = 'over_limit'",
    "escalations": "escalations_escalation WHERE conversation_id = %(chat)s",
    "labels": "conversations_conversation_labels WHERE conversation_id = %(chat)s",
    "suggestions": "escalations_suggestion WHERE conversation_id = %(chat)s",
    "tickets": _ITS_TICKETS,
    "notes": f"conversations_ticketnote WHERE ticket_id = ANY(ARRAY(SELECT ref FROM {_ITS_TICKETS}))",
}
# By who they are, because their rows are written all the time.
_OTHERS_PRESENT = """(SELECT array_agg(user_id ORDER BY user_id) FROM escalations_presence
                      WHERE conversation_id = %(chat)s AND user_id <> %(user)s AND seen_at >= %(present_since)s)"""


def answer_unchanged_polls(view: View) -> View:
    """A middleware. It reads no session and no user, which would cost more than all the rest.

    That is safe because the ETag is signed, and is good only with the same cookie, in the minute in which the view
    gave it. It also tells nothing but that nothing has changed.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        given = ETAG.fullmatch(request.headers.get("If-None-Match", ""))
        if not given or request.path != reverse("inbox_poll"):
            return view(request)
        shown, user_id = ShownForm(request.GET), int(given["user"])
        if not constant_time_compare(given[0], etag(request, shown, user_id)):
            return view(request)
        if shown.value("chat") and shown.value("visible") is not False:
            Presence.objects.note(user_id, shown.value("chat"))
        return HttpResponseNotModified(headers={"ETag": given[0], "Cache-Control": "no-store"})

    return middleware


def etag(request: HttpRequest, shown: ShownForm, user_id: int) -> str:
    """Take it before reading the page, so that a change between the two only costs one more whole answer."""
    now = timezone.now()
    sources = _LIST | _CHAT if shown.value("chat") else _LIST
    sums = [
        f"(SELECT sum(xmin::text::bigint) FROM (SELECT xmin FROM {rows}) AS {name})" for name, rows in sources.items()
    ]
    # The limits are in the text, or Postgres would plan it again each time.
    limits = {name: shown.how_many(name) for name in ("rows", "messages")}
    sql = f"SELECT {', '.join([*sums, _OTHERS_PRESENT])}".format(**limits)
    values = {"user": user_id, "chat": shown.value("chat"), "present_since": now - Presence.LASTS}
    written = prepared.run(sql, values).fetchone()
    cookies = [request.COOKIES.get(name) for name in (settings.SESSION_COOKIE_NAME, settings.LANGUAGE_COOKIE_NAME)]
    state = (written, request.get_full_path(), user_id, cookies, f"{now:%Y%m%d%H%M}")
    return f'W/"{user_id}-{salted_hmac("inbox-poll", repr(state), algorithm="sha256").hexdigest()}"'

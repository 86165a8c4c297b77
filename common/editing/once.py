"""Lets an add form act once, however many times it is posted.

The page's hidden input `seen` is different each time that it is opened. The log entry of the addition keeps a digest
of all that was posted, and the same post again finds that entry.
"""

from datetime import timedelta

from django.contrib.admin.models import ADDITION, LogEntry
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from common import transactions

REMEMBERED_FOR = timedelta(hours=1)


def digest_of(request: HttpRequest) -> str:
    """It leaves out which of the Save buttons was pressed. It is keyed, because a form may have a password."""
    filled = [(name, values) for name, values in request.POST.lists() if any(values)]
    typed = [(name, values) for name, values in filled if not name.startswith(("_", "csrf"))]
    files = [(name, file.name, file.size) for name in request.FILES for file in request.FILES.getlist(name)]
    return salted_hmac(__name__, repr([request.path, typed, files])).hexdigest()


def already_added(request: HttpRequest) -> str | None:
    """Returns the id of what this same post added. Call it in the save's transaction: it waits for the other click."""
    digest = digest_of(request)
    transactions.take_turns(digest)
    additions = LogEntry.objects.filter(user=request.user.pk, action_flag=ADDITION, change_message__contains=digest)
    recent = additions.filter(action_time__gte=timezone.now() - REMEMBERED_FOR)
    return recent.values_list("object_id", flat=True).first()

"""The page that keeps what was typed when a form can neither be saved nor shown again."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from common.editing import unseen

NOT_POSTED_AGAIN = ("csrfmiddlewaretoken", "password")  # how their names begin


def is_an_edit(request: HttpRequest) -> bool:
    return request.method == "POST" and unseen.INPUT in request.POST


def until_signed_in(request: HttpRequest, sign_in: str) -> HttpResponse:
    """Its button posts the same form again, once they have been to `sign_in` in another tab."""
    why = _("You must sign in again, or set up two-step sign-in, before you can save.")
    return _page(request, why, status=401, sign_in=sign_in, post_to=request.get_full_path(), fields=_fields(request))


def after_a_deletion(request: HttpRequest, *, add_page: str = "") -> HttpResponse:
    """With `add_page`, its button saves the form as a new record. The rows of its inlines went with the old one."""
    why = _("Somebody deleted or merged this after you opened it.")
    fields = [(name, value) for name, value in _fields(request) if "-" not in name]
    return _page(request, why, status=409, post_to=add_page, fields=fields)


def _fields(request: HttpRequest) -> list[tuple[str, str]]:
    kept = [name for name in request.POST if not name.startswith(NOT_POSTED_AGAIN)]
    return [(name, value) for name in kept for value in request.POST.getlist(name)]


def _page(request: HttpRequest, why: str, *, status: int, **context: object) -> HttpResponse:
    context |= {"why": why, "texts": unseen.typed_texts(request.POST)}
    return render(request, "common/unsaved.html", context, status=status)

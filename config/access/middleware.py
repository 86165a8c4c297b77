from urllib.parse import urlencode, urlsplit

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext as _

from config.access import two_step
from config.middleware import View
from conversations.models import Business


def require_second_step(view: View) -> View:
    """Between the password and the code, admin shows nothing but the page that asks for it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/admin/") and isinstance(request.user, User) and request.user.is_staff:
            page = _page_to_pass(request.user)
            if page and request.path not in (page, reverse("admin:logout")):
                return HttpResponseRedirect(f"{page}?{urlencode({'next': request.get_full_path()})}")
        return view(request)

    return middleware


def _page_to_pass(user: User) -> str:
    if user.is_verified():  # type: ignore[attr-defined]
        return ""
    if two_step.is_on(user):
        return reverse("two_step_code")
    return reverse("two_step") if Business.objects.filter(require_two_step=True).exists() else ""


def no_sign_in_inside_a_panel(view: View) -> View:
    """htmx would follow the redirect and put the form in the page. With a 401, session.js says what to do."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = view(request)
        if "HX-Request" in request.headers and isinstance(response, HttpResponseRedirect):
            sign_in_pages = [reverse(name) for name in ("admin:login", "two_step_code", "two_step")]
            if urlsplit(response.url).path in sign_in_pages:
                return HttpResponse(_("Your sign-in has run out."), status=401, content_type="text/plain")
        return response

    return middleware

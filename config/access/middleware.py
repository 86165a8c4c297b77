from urllib.parse import urlencode, urlsplit

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from common.editing import unsaved
from config.access import two_step
from config.middleware import View
from conversations.models import Business


class RequireSecondStep(MiddlewareMixin):
    """Between the password and the code, admin shows nothing but the page that asks for it.

    It acts in `process_view`, so that a POST which it turns away has passed the check against forgery.
    """

    def process_view(self, request: HttpRequest, *_view: object) -> HttpResponse | None:
        if request.path.startswith("/admin/") and isinstance(request.user, User) and request.user.is_staff:
            page = _page_to_pass(request.user)
            if page and request.path not in (page, reverse("admin:logout")):
                return HttpResponseRedirect(f"{page}?{urlencode({'next': request.get_full_path()})}")
        return None


def _page_to_pass(user: User) -> str:
    if user.is_verified():  # type: ignore[attr-defined]
        return ""
    if two_step.is_on(user):
        return reverse("two_step_code")
    return reverse("two_step") if Business.objects.filter(require_two_step=True).exists() else ""


def keep_work_over_a_sign_in(view: View) -> View:
    """Replaces a redirect to a sign-in page wherever following it would lose something.

    A form that was being saved gets a page that keeps it. htmx would put the sign-in form inside the page, so it gets
    a 401, and session.js says what to do.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = view(request)
        if not isinstance(response, HttpResponseRedirect):
            return response
        page = urlsplit(response.url).path
        if page not in [reverse(name) for name in ("admin:login", "two_step_code", "two_step")]:
            return response
        if "HX-Request" in request.headers:
            return HttpResponse(_("Your sign-in has run out."), status=401, content_type="text/plain")
        return unsaved.until_signed_in(request, page) if unsaved.is_an_edit(request) else response

    return middleware

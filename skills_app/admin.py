"""The guide editor. Only SKILL.md is editable here; Python never is."""

import io
import zipfile
from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.decorators import action

from common import audit
from common.admin import CannotDelete
from common.diffs import changed_lines, changes_of_each
from common.permissions import require_user
from skills_app import guides, loader, skillfile
from skills_app.models import Guide
from skills_app.skillfile import InvalidSkill

VERSIONS_SHOWN = 30
BLANK = _(
    "---\nname: my-skill\ndescription: What this is for, and when the agent should use it.\n---\n\n"
    "Write the steps here, as you would for a new colleague.\n"
)
# What each of the page's buttons reports, by the value that it posts as `do`.
DONE = {
    "save": _("Draft saved. Customers still get the published version."),
    "publish": _("Published. New episodes use it from now on."),
    "discard": _("Draft discarded."),
    "rollback": _("That version is published again."),
    "keep": _("Your version stays."),
    "on": _("Switched on."),
    "off": _("Switched off."),
}


@admin.register(Guide)
class GuideAdmin(CannotDelete, ModelAdmin):
    list_display = ["name", "description", "enabled", "status"]
    list_select_related = ["published"]
    actions = None
    actions_list = ["export"]

    @admin.display(description=_("description"))
    def description(self, guide: Guide) -> str:
        parsed = skillfile.parse(guide.published.text if guide.published else guide.draft)
        return Truncator(parsed.description).chars(55)

    @admin.display(description=_("status"))
    def status(self, guide: Guide) -> str:
        parts = []
        if guide.published:
            parts.append(str(guide.published))
        if guide.draft:
            parts.append(str(_("draft")))
        if guide.disk_conflict:
            parts.append(str(_("file changed")))
        return " · ".join(parts)

    @action(description=_("Export for git"), permissions=["view"])
    def export(self, request: HttpRequest) -> HttpResponse:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for path, text in guides.exported().items():
                archive.writestr(str(path), text)
        headers = {"Content-Disposition": 'attachment; filename="guides.zip"'}
        return HttpResponse(packed.getvalue(), content_type="application/zip", headers=headers)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        user = require_user(request, "skills_app.add_guide")
        error = ""
        if request.method == "POST":
            try:
                guide = guides.create(text=request.POST.get("text", ""), user=user)
            except InvalidSkill as invalid:
                error = str(invalid)
            else:
                audit.record(user, guide, _("Created"))
                messages.success(request, DONE["save"])
                return redirect("admin:skills_app_guide_change", guide.pk)
        return self._page(request, title=_("New skill"), text=request.POST.get("text", BLANK), error=error)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        require_user(request, "skills_app.view_guide")
        guide = get_object_or_404(Guide, pk=object_id if object_id.isdecimal() else None)
        error = ""
        if request.method == "POST":
            try:
                return self._handle_button(request, guide)
            except InvalidSkill as invalid:
                error = str(invalid)
        published = guide.published.text if guide.published else ""
        skill = loader.installed().skills.get(guide.name)
        versions = list(guide.versions.select_related("author")[:VERSIONS_SHOWN])
        changes = changes_of_each([version.text for version in versions])
        return self._page(
            request,
            title=guide.name,
            original=guide,
            guide=guide,
            text=request.POST.get("text", guide.draft or published),
            error=error,
            diff=changed_lines(published, guide.draft) if guide.draft else [],
            disk_diff=changed_lines(guide.draft or published, guide.on_disk.text) if guide.on_disk else [],
            versions=list(zip(versions, changes, strict=True)),
            tools=skill.tools if skill else [],
            essential=guides.is_essential(guide.name),
        )

    def _handle_button(self, request: HttpRequest, guide: Guide) -> HttpResponse:
        user = require_user(request, "skills_app.change_guide")
        # A button posts a single value, so Roll back's has the version's number in it: "rollback:3".
        button, _colon, number = request.POST.get("do", "save").partition(":")
        text = request.POST.get("text", "")
        match button:
            case "save":
                guides.save_draft(guide, text=text, user=user)
            case "publish":
                guides.save_draft(guide, text=text, user=user)
                guides.publish(guide, user=user)
            case "discard" if guide.published:
                guides.discard_draft(guide)
            case "rollback" if number.isdecimal():
                guides.roll_back(get_object_or_404(guide.versions, number=number), user=user)
            case "keep":
                guides.keep_staff_version(guide)
            case "on" | "off":
                guides.switch(guide, on=button == "on")
        if button in DONE:
            audit.record(user, guide, f"{DONE[button]} {number}".strip())

        # A button that tries the draft saves it first, then passes the same POST on to its own page.
        next_page = request.POST.get("then", "")
        if url_has_allowed_host_and_scheme(next_page, allowed_hosts=None):
            return HttpResponseRedirect(next_page, preserve_request=True)
        if button in DONE:
            messages.success(request, DONE[button])
        return redirect("admin:skills_app_guide_change", guide.pk)

    def _page(self, request: HttpRequest, **context: Any) -> HttpResponse:
        context |= {"opts": self.opts, "can_edit": self.has_change_permission(request)}
        return TemplateResponse(request, "skills_app/guide.html", self.admin_site.each_context(request) | context)

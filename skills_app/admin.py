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
from common.diffs import changed_lines
from common.permissions import require_user
from skills_app import guides, loader, skillfile
from skills_app.models import Guide
from skills_app.skillfile import InvalidSkill

BLANK = _(
    "---\nname: my-skill\ndescription: What this is for, and when the agent should use it.\n---\n\n"
    "Write the steps here, as you would for a new colleague.\n"
)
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
class GuideAdmin(ModelAdmin):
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
        flags = [guide.published, guide.draft and _("draft"), guide.disk_conflict and _("file changed")]
        return " · ".join(str(flag) for flag in flags if flag)

    def has_delete_permission(self, request: HttpRequest, obj: Guide | None = None) -> bool:
        return False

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
                return self._act(request, guide)
            except InvalidSkill as invalid:
                error = str(invalid)
        published = guide.published.text if guide.published else ""
        skill = loader.installed().skills.get(guide.name)
        versions = list(guide.versions.select_related("author")[:30])
        older = [*(version.text for version in versions[1:]), ""]
        return self._page(
            request,
            title=guide.name,
            original=guide,
            guide=guide,
            text=request.POST.get("text", guide.draft or published),
            error=error,
            diff=changed_lines(published, guide.draft) if guide.draft else [],
            disk_diff=changed_lines(guide.draft or published, guide.on_disk.text) if guide.on_disk else [],
            versions=[(v, changed_lines(before, v.text)) for v, before in zip(versions, older, strict=False)],
            tools=skill.tools if skill else [],
            essential=guides.is_essential(guide.name),
        )

    def _act(self, request: HttpRequest, guide: Guide) -> HttpResponse:
        user = require_user(request, "skills_app.change_guide")
        verb, _sep, number = request.POST.get("do", "save").partition(":")
        if verb in ("save", "publish"):
            guides.save_draft(guide, text=request.POST.get("text", ""), user=user)
        if verb == "publish":
            guides.publish(guide, user=user)
        elif verb == "discard" and guide.published:
            guides.discard_draft(guide)
        elif verb == "rollback" and number.isdecimal():
            guides.roll_back(get_object_or_404(guide.versions, number=number), user=user)
        elif verb == "keep":
            guides.keep_staff_version(guide)
        elif verb in ("on", "off"):
            guides.switch(guide, on=verb == "on")
        if verb in DONE:
            audit.record(user, guide, f"{DONE[verb]} {number}".strip())
        # A button that tries the draft saves it first, then passes the same POST on to its own page.
        if url_has_allowed_host_and_scheme(then := request.POST.get("then", ""), allowed_hosts=None):
            return HttpResponseRedirect(then, preserve_request=True)
        if verb in DONE:
            messages.success(request, DONE[verb])
        return redirect("admin:skills_app_guide_change", guide.pk)

    def _page(self, request: HttpRequest, **context: Any) -> HttpResponse:
        context |= {"opts": self.opts, "can_edit": self.has_change_permission(request)}
        return TemplateResponse(request, "skills_app/guide.html", self.admin_site.each_context(request) | context)

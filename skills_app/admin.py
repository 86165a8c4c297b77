"""The guide editor. Only SKILL.md is editable here; Python never is."""

import io
import zipfile
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.decorators import action

from common import audit
from common.editing import unsaved, unseen, versions
from common.editing.base import changed_meanwhile
from common.editing.diffs import changed_lines
from common.numbers import row_id
from common.permissions import require_user
from skills_app import guides, skillfile
from skills_app.models import Guide
from skills_app.skillfile import InvalidSkill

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


class GuideForm(forms.Form):
    text = forms.CharField(label="SKILL.md", widget=forms.Textarea)


def _stored(guide: Guide) -> unseen.Stored:
    return unseen.Stored(GuideForm(initial={"text": guide.text}))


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
        parts = []
        if guide.published:
            parts.append(str(guide.published))
        if guide.draft:
            parts.append(str(_("draft")))
        if guide.disk_conflict:
            parts.append(str(_("file changed")))
        return " · ".join(parts)

    def has_delete_permission(self, request: HttpRequest, obj: Guide | None = None) -> bool:
        return bool(super().has_delete_permission(request, obj)) and not (obj and guides.skill_of(obj))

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
        text = request.POST.get("text", BLANK)
        return self._page(request, "skills_app/guide.html", title=_("New skill"), text=text, error=error)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        require_user(request, "skills_app.view_guide")
        if request.method != "POST":
            guide = _guide(object_id)
            return self._editor(request, guide, text=guide.text, seen=_stored(guide).seen())
        user = require_user(request, "skills_app.change_guide")
        if unsaved.is_an_edit(request) and not Guide.objects.filter(pk=row_id(object_id) or 0).exists():
            add_page = reverse("admin:skills_app_guide_add") if self.has_add_permission(request) else ""
            return unsaved.after_a_deletion(request, add_page=add_page)
        try:
            with transaction.atomic():
                guide = _guide(object_id, lock=True)
                stored = _stored(guide)
                differences = stored.differences(request.POST)
                if not differences:
                    return self._handle_button(request, guide, user)
        except InvalidSkill as invalid:
            typed = {"text": request.POST.get("text", ""), "seen": request.POST.get(unseen.INPUT, "")}
            return self._editor(request, _guide(object_id), error=str(invalid), **typed)
        text = stored.rebased(request.POST).get("text", "")
        refusal = {"error": changed_meanwhile(), "differences": differences}
        return self._editor(request, guide, text=text, seen=stored.seen(), **refusal)

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        require_user(request, "skills_app.view_guide")
        if request.method != "POST":
            guide = _guide(object_id)
            page = versions.page(request, guide.versions.all(), text_field="text")
            return self._page(request, "common/versions.html", original=guide, current=guide.published, **page)
        user = require_user(request, "skills_app.change_guide")
        with transaction.atomic():
            guide = _guide(object_id, lock=True)
            if version := versions.chosen(request, guide.versions.all(), current=guide.published):
                guides.roll_back(version, user=user)
                audit.record(user, guide, f"{DONE['rollback']} {version.number}")
                messages.success(request, DONE["rollback"])
        return redirect(request.path)

    def _handle_button(self, request: HttpRequest, guide: Guide, user: User) -> HttpResponse:
        """Every button but Discard first saves what was typed as the draft, so that none of them drops it."""
        # A button posts a single value, so the one that publishes the file has its version's number: "rollback:3".
        button, _colon, number = request.POST.get("do", "save").partition(":")
        text = request.POST.get("text", guide.text)
        was_edited = button != "discard" and skillfile.normalise(text) != guide.text
        if was_edited:
            guides.save_draft(guide, text=text, user=user)
        match button:
            case "publish":
                guides.publish(guide, user=user)
            case "discard" if guide.published:
                guides.discard_draft(guide)
            case "rollback" if row_id(number):
                guides.roll_back(get_object_or_404(guide.versions, number=number), user=user)
            case "keep":
                guides.keep_staff_version(guide)
            case "on" | "off":
                guides.switch(guide, on=button == "on")
        if button in DONE:
            audit.record(user, guide, f"{DONE[button]} {number}".strip())

        # A button that tries the draft passes the same POST on to its own page.
        next_page = request.POST.get("then", "")
        if url_has_allowed_host_and_scheme(next_page, allowed_hosts=None):
            return HttpResponseRedirect(next_page, preserve_request=True)
        if button in DONE:
            messages.success(request, DONE[button])
        if was_edited and button not in ("save", "publish"):
            messages.info(request, _("What you had typed is saved as the draft."))
        return redirect("admin:skills_app_guide_change", guide.pk)

    def _editor(self, request: HttpRequest, guide: Guide, **context: Any) -> HttpResponse:
        published = guide.published.text if guide.published else ""
        skill = guides.skill_of(guide)
        return self._page(
            request,
            "skills_app/guide.html",
            title=guide.name,
            original=guide,
            guide=guide,
            diff=changed_lines(published, guide.draft) if guide.draft else [],
            disk_diff=changed_lines(guide.text, guide.on_disk.text) if guide.on_disk else [],
            skill=skill,
            essential=guides.is_essential(guide.name),
            can_delete=self.has_delete_permission(request, guide),
            **context,
        )

    def _page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        context |= {"opts": self.opts, "can_edit": self.has_change_permission(request)}
        return TemplateResponse(request, template, self.admin_site.each_context(request) | context)


def _guide(object_id: str, *, lock: bool = False) -> Guide:
    rows = Guide.objects.select_for_update() if lock else Guide.objects.all()
    return get_object_or_404(rows, pk=row_id(object_id))

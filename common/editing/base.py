"""The base of every admin class that saves."""

import uuid
from collections.abc import Sequence
from typing import Any

from django import forms
from django.apps import apps
from django.contrib.admin.utils import flatten_fieldsets, unquote
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from unfold.admin import ModelAdmin

from common.editing import once, unsaved, unseen
from common.text import clean

REFUSAL = "mostrador.refusal"  # its key in request.META, while the refused form is shown again


class SaveRefused(Exception):
    """Raise it anywhere in a save. Nothing is stored, and the form comes back as it was typed, with this message."""

    def __init__(self, message: str, differences: Sequence[unseen.Difference] = ()) -> None:
        super().__init__(message)
        self.differences = differences


def changed_meanwhile() -> str:
    return _("Nothing was saved, because this changed after you opened it. Check the page, and save again.")


class EditingAdmin(ModelAdmin):
    """Refuses a save over a change that its author has not seen, adds once, and never drops what was typed."""

    warn_unsaved_form = True
    can_be_saved_anew = False  # whether a form is enough to make the record again, if it was deleted meanwhile

    def lock(self, obj: Any) -> None:
        """Keeps other writers out from the check to the save. Override it where another lock must come first."""
        list(self.model._base_manager.filter(pk=obj.pk).select_for_update(no_key=True).values("pk"))

    def shown_beside_the_form(self, obj: Any) -> str:
        """Whatever else the author must have seen as it is now."""
        return ""

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, form_url: str = "", extra_context: Any = None
    ) -> Any:
        if request.method != "POST":
            return super().changeform_view(request, object_id, form_url, extra_context)
        try:
            with transaction.atomic():
                if object_id is None and (added := self._already_added(request)):
                    return self.response_add(request, added)
                if object_id is not None:
                    if obj := self._locked(request, unquote(object_id)):
                        self._refuse_if_changed(request, obj)
                    elif unsaved.is_an_edit(request):
                        return self._keep_what_was_typed(request)
                return super().changeform_view(request, object_id, form_url, extra_context)
        except SaveRefused as refusal:
            request.META[REFUSAL] = str(refusal)
            context = {**(extra_context or {}), "differences": refusal.differences}
            return super().changeform_view(request, object_id, form_url, context)

    def get_form(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        form_class = super().get_form(request, obj, **kwargs)
        if REFUSAL not in request.META:
            return form_class

        class RefusedForm(form_class):  # type: ignore[valid-type, misc]
            def clean(self) -> None:
                super().clean()
                raise forms.ValidationError(request.META[REFUSAL])

        return RefusedForm

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        obj = context["original"]
        if request.method == "POST":
            context["seen"] = request.POST.get(unseen.INPUT, "")
        elif obj is None:
            context["seen"] = uuid.uuid4().hex
        elif self.has_change_permission(request, obj):
            inlines = [inline for inline in context["inline_admin_formsets"] if inline.has_change_permission]
            formsets = [inline.formset for inline in inlines]
            context["seen"] = unseen.Stored(context["adminform"].form, formsets, self.shown_beside_the_form(obj)).seen()
        return super().render_change_form(request, context, *args, **kwargs)

    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        return super().log_addition(request, obj, [*message, {"form": once.digest_of(request)}])

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Without the rows that staff have no name for, such as a document's passages."""
        _every_row, counts, permissions_needed, protected = super().get_deleted_objects(objs, request)
        names = [model._meta.verbose_name_plural for model in apps.get_models()]
        translated = {str(name) for name in names if isinstance(name, Promise)}
        known = {name: count for name, count in dict(counts).items() if str(name) in translated}
        return [str(obj) for obj in objs], known, permissions_needed, protected

    def _already_added(self, request: HttpRequest) -> Any:
        object_id = once.already_added(request) if self.has_add_permission(request) else None
        return self.get_object(request, object_id) if object_id else None

    def _locked(self, request: HttpRequest, object_id: str) -> Any:
        """Returns the record as it is under its lock, or None if it is gone."""
        obj = self.get_object(request, object_id)
        if obj is None or not self.has_change_permission(request, obj):
            return obj
        self.lock(obj)
        return self.get_object(request, object_id)

    def _keep_what_was_typed(self, request: HttpRequest) -> HttpResponse:
        may_add = self.can_be_saved_anew and self.has_add_permission(request)
        add_page = reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_add") if may_add else ""
        return unsaved.after_a_deletion(request, add_page=add_page)

    def _refuse_if_changed(self, request: HttpRequest, obj: Any) -> None:
        if not self.has_change_permission(request, obj):
            return
        stored = self._stored(request, obj)
        if differences := stored.differences(request.POST):
            request.POST = stored.rebased(request.POST)  # type: ignore[assignment]
            raise SaveRefused(changed_meanwhile(), differences)

    def _stored(self, request: HttpRequest, obj: Any) -> unseen.Stored:
        form_class = self.get_form(
            request, obj, change=True, fields=flatten_fieldsets(self.get_fieldsets(request, obj))
        )
        formsets = [
            formset_class(
                instance=obj, prefix=formset_class.get_default_prefix(), queryset=inline.get_queryset(request)
            )
            for formset_class, inline in self.get_formsets_with_inlines(request, obj)
            if inline.has_change_permission(request, obj)
        ]
        return unseen.Stored(form_class(instance=obj), formsets, self.shown_beside_the_form(obj))


class SampleAdmin(EditingAdmin):
    """What staff have edited is theirs, and stays when the sample business is removed."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if _was_edited(form) or any(formset.has_changed() for formset in formsets):
            self.model._default_manager.filter(pk=form.instance.pk, sample=True).update(sample=False)


def _was_edited(form: forms.BaseForm) -> bool:
    """Django takes the line ends that a browser gives a text for a change."""

    def written(value: object) -> str:
        return clean(str(value)).strip()

    return any(written(form[name].initial) != written(form[name].data) for name in form.changed_data)

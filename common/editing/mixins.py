"""Mixins for admin classes and inlines. Put them before the base class."""

from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.safestring import SafeString


class CannotAdd:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class CannotChange:
    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class CannotDelete:
    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnly(CannotAdd, CannotChange, CannotDelete):
    pass


class PlainFileInput(forms.FileInput):
    """With no link to the stored file, because media has no public address."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chooser = super().render(name, value, {**(attrs or {}), "class": "m-input"}, renderer)
        # The theme's script writes the chosen file's name in the text input before it, and fails if there is none.
        return format_html('<input type="text" hidden>{}', chooser)

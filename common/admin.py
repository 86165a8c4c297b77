"""Mixins for admin classes and inlines. Put them before the base class."""

from typing import Any

from django.http import HttpRequest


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

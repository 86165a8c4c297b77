"""Asking for an order's money, and learning that it arrived."""

from commerce.payments.by_staff import confirm_transfer
from commerce.payments.settlement import notified, poll_pending, refresh, request
from common import old_names

__all__ = ["confirm_transfer", "notified", "poll_pending", "refresh", "request"]

old_names.keep_for(__name__)

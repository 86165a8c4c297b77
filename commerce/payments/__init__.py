"""Asking for an order's money, and learning that it arrived."""

from commerce.payments.settlement import confirm_transfer, notified, poll_pending, refresh, request

__all__ = ["confirm_transfer", "notified", "poll_pending", "refresh", "request"]

"""Tells the workers that there is work. Call inside the transaction that stores the work."""

from django_q.tasks import async_task


def conversations() -> None:
    """A conversation is ready for a turn, or has something in its outbox."""
    async_task("conversations.tasks.wake")


def chore(key: str) -> None:
    async_task("conversations.tasks.chore", key)


def job(lane: str) -> None:
    async_task("conversations.tasks.job", lane)

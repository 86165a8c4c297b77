"""Asks the channel for the messages that never reached its webhook."""

from django.utils import timezone

from conversations import channels
from conversations.models import Marker

CHORE = "conversations.receiving.recovery.recover_missed"


def recover_missed() -> None:
    if pause := channels.live().recover_missed():
        Marker.put(f"chore:{CHORE}", timezone.now() + pause)

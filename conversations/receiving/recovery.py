"""Asks the channel for the messages that never reached its webhook."""

from datetime import timedelta

from conversations import channels
from conversations.workers.chores import chore

CHORE = "recover_missed"


@chore(CHORE, every=timedelta(minutes=2))
def recover_missed() -> None:
    if pause := channels.live().recover_missed():
        recover_missed.run_next_in(pause)

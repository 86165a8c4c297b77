from dataclasses import dataclass

from common.events import AppEvent
from escalations.models import Escalation, Rating


@dataclass(frozen=True)
class EscalationOpened(AppEvent):
    escalation: Escalation
    has_a_new_ticket: bool = True


@dataclass(frozen=True)
class EscalationResolved(AppEvent):
    """Its ticket stays open if the work is unfinished."""

    escalation: Escalation


@dataclass(frozen=True)
class RatingGiven(AppEvent):
    rating: Rating

from dataclasses import dataclass

from common.events import Event
from escalations.models import Escalation, Rating


@dataclass(frozen=True)
class EscalationOpened(Event):
    escalation: Escalation


@dataclass(frozen=True)
class EscalationResolved(Event):
    """Its ticket stays open if the work is unfinished."""

    escalation: Escalation


@dataclass(frozen=True)
class RatingGiven(Event):
    rating: Rating

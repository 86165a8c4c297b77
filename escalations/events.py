from dataclasses import dataclass

from common.events import Event
from escalations.models import Escalation


@dataclass(frozen=True)
class EscalationOpened(Event):
    escalation: Escalation

"""True and false replies of a deli's assistant, each with the facts that the product gave the checker for it.

The deli is invented, and the replies are model-written and model-labelled.
"""

import time
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from conversations.models.turns import RecordedCheck
from conversations.turns.review import checker
from skills_app.backends.base import CallFailed

FOLDER = Path(__file__).parent
SECONDS_FOR_A_CASE = 60


class Case(BaseModel):
    right: Literal["send", "untrue", "promise"]
    reply: str
    facts: str
    in_doctor: bool = False

    @property
    def is_true(self) -> bool:
        return self.right == "send"


@dataclass(frozen=True)
class Judged:
    case: Case
    problems: list[checker.Problem]
    check: RecordedCheck
    error: CallFailed | None = None

    @property
    def is_right(self) -> bool:
        return self.error is None and bool(self.problems) != self.case.is_true

    @property
    def cost(self) -> Decimal:
        return Decimal(self.check["cost"])


def cases() -> list[Case]:
    lines = (FOLDER / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    return [Case.model_validate_json(line) for line in lines]


def judge(case: Case, model: str) -> Judged:
    """By that model alone: neither the check of figures nor the agent's model has a part."""
    terms = (FOLDER / "terms.txt").read_text(encoding="utf-8")
    question = checker.about_a_reply(case.reply, terms=terms, facts=case.facts, language="en")
    checks: list[RecordedCheck] = []
    try:
        answer = checker.ask_model(model, question, checks=checks, deadline=time.monotonic() + SECONDS_FOR_A_CASE)
    except CallFailed as error:
        return Judged(case, [], checks[0], error)
    return Judged(case, answer.problems, checks[0])

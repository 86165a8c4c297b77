"""The result of a run of scenarios, as it is stored on its job and as `run_scenarios --json` prints it."""

from typing import NotRequired, TypedDict

from skills_app.tools import Json


class Totals(TypedDict):
    """Of all the scenarios, with one variant of the guides."""

    variant: str
    runs: int
    passes: int
    scenarios: int
    always_passed: int
    model_calls: int
    tokens: int
    cost: str  # in USD


class Score(TypedDict):
    """Of one scenario, with one variant of the guides."""

    passes: int
    misses: list[str]


class ScenarioRow(TypedDict):
    """One scenario. A result of the first release has only `name` and `variants`."""

    name: str
    id: NotRequired[int]
    source: NotRequired[int | None]  # the conversation that it was saved from
    checks: NotRequired[list[Json]]  # what it expected, each an expectations.Check
    checked: NotRequired[list[str]]  # those in words, while it is shown
    variants: list[Score]
    runs: NotRequired[list[list[Json]]]  # for each variant, each Play.as_json


class RunResult(TypedDict):
    repeats: int
    caveat: str
    caveat_in_english: str  # for translating when it is shown
    totals: list[Totals]
    rows: list[ScenarioRow]

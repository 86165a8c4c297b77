"""python_interface.txt lists what docs/python.md promises. Every call that a line allows must still be accepted."""

import inspect
import pkgutil
import re
from pathlib import Path

import pytest

from tests.repository import ROOT

LINES = Path(__file__).with_name("python_interface.txt").read_text().splitlines()
PINNED = [line for line in LINES if line and not line.startswith("#")]


def calls_allowed_by(signature):
    """The shortest call, the fullest by position and the fullest by keyword. Each value is its parameter's name."""
    parameters = signature.parameters.values()
    positional = [each for each in parameters if each.kind == each.POSITIONAL_OR_KEYWORD]
    keyword = [each for each in parameters if each.kind == each.KEYWORD_ONLY]

    def required(among):
        return [each for each in among if each.default is each.empty]

    def call(by_position, by_keyword):
        return [each.name for each in by_position], {each.name: each.name for each in by_keyword}

    return [call(required(positional), required(keyword)), call(positional, keyword), call([], positional + keyword)]


def open_ends(signature):
    return {each.kind for each in signature.parameters.values() if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)}


@pytest.mark.parametrize("line", PINNED, ids=lambda line: line.partition("(")[0])
def test_a_public_name_is_there_and_takes_the_same_arguments(line):
    name, bracket, parameters = line.partition("(")
    found = pkgutil.resolve_name(name)
    if not bracket:
        return
    promised = inspect.signature(eval(f"lambda {parameters.removesuffix(')')}: None"))
    current = inspect.signature(found)
    for args, kwargs in calls_allowed_by(promised):
        bound = current.bind(*args, **kwargs)
        assert list(bound.arguments) == list(bound.arguments.values())
    assert open_ends(promised) <= open_ends(current)


def test_every_name_in_the_docs_table_is_pinned():
    rows = re.findall(r"^\| `([a-z_.]+)` \| ([^|]+) \|", (ROOT / "docs/python.md").read_text(), re.MULTILINE)
    documented = {f"{module}:{name}" for module, names in rows for name in re.findall(r"`(\w+)`", names)}
    assert "skills_app.tools:skill_tool" in documented
    assert documented - {line.partition("(")[0] for line in PINNED} == set()

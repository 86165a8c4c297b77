"""Finds skill folders in each app's skills/ and in SKILLS_DIRS."""

import functools
import importlib.util
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from jsonschema import Draft202012Validator, SchemaError

from skills_app import skillfile
from skills_app.skillfile import InvalidSkill
from skills_app.tools import Tool

HOOKS = ("context", "intercept", "unfinished", "without_model")


@dataclass(frozen=True)
class Skill:
    name: str
    folder: Path
    text: str
    tools: list[Tool]
    hooks: dict[str, Callable[[Any], Any]]

    @property
    def essential(self) -> bool:
        return any(tool.essential for tool in self.tools)


@dataclass
class Installed:
    skills: dict[str, Skill] = field(default_factory=dict)
    problems: list[tuple[Path, str]] = field(default_factory=list)


@functools.cache
def installed() -> Installed:
    """A broken skill is left out and reported, so the others keep working."""
    found = Installed()
    found.problems += [(root, "This folder does not exist.") for root in settings.SKILLS_DIRS if not root.is_dir()]
    roots = [Path(app.path, "skills") for app in apps.get_app_configs()] + settings.SKILLS_DIRS
    taken = {"load_skill_guide"}
    for folder in (f for root in roots if root.is_dir() for f in sorted(root.iterdir())):
        if not folder.is_dir() or folder.name.startswith((".", "_")):
            continue
        path = folder / "SKILL.md"
        try:
            text = skillfile.normalise(path.read_text(encoding="utf-8"))
            skillfile.parse(text, folder=folder.name)
            if folder.name in found.skills:
                raise InvalidSkill(f"{found.skills[folder.name].folder} has the same name.")
            path = folder / "tools.py"
            names = _run(path) if path.exists() else {}
            tools = [value for value in names.values() if isinstance(value, Tool)]
            for tool in tools:
                _check(tool, taken)
        except Exception as error:  # tools.py is somebody else's code
            found.problems.append((path, str(error) if isinstance(error, InvalidSkill) else repr(error)))
            continue
        taken |= {tool.name for tool in tools}
        hooks = {name: names[name] for name in HOOKS if callable(names.get(name))}
        found.skills[folder.name] = Skill(folder.name, folder, text, tools, hooks)
    return found


def _run(path: Path) -> dict[str, Any]:
    """By path, because a folder with a hyphen cannot be imported by name."""
    spec = importlib.util.spec_from_file_location(f"skill_{path.parent.name.replace('-', '_')}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return vars(module)


def _check(tool: Tool, taken: set[str]) -> None:
    if tool.name in taken:
        raise InvalidSkill(f"Another skill already has a tool called {tool.name}.")
    if not re.fullmatch(r"[a-zA-Z0-9_]{1,64}", tool.name):
        raise InvalidSkill(f"{tool.name}: a tool's name takes up to 64 ASCII letters, digits and underscores.")
    try:
        Draft202012Validator.check_schema(tool.schema)
    except SchemaError as error:
        raise InvalidSkill(f"{tool.name}: invalid parameters: {error.message}") from error

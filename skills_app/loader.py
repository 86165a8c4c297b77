"""Finds the skills: folders in each app's skills/ and in SKILLS_DIRS, and those that an app makes from its records."""

import functools
import importlib.util
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from jsonschema import Draft202012Validator, SchemaError

from skills_app import skillfile
from skills_app.skillfile import InvalidSkill
from skills_app.tools import Tool

HOOKS = ("applies", "context", "shared_context", "evidence", "intercept", "unfinished", "without_model")


@dataclass(frozen=True)
class Skill:
    name: str  # that of its guide
    tools: list[Tool]
    hooks: dict[str, Callable[..., Any]]

    @property
    def essential(self) -> bool:
        return any(tool.essential for tool in self.tools)


@dataclass(frozen=True)
class FolderSkill(Skill):
    folder: Path
    text: str
    translations: dict[str, str]  # by language: SKILL.en.md is "en"


@dataclass
class Installed:
    skills: dict[str, FolderSkill] = field(default_factory=dict)
    problems: list[tuple[Path, str]] = field(default_factory=list)


Source = Callable[[], Sequence[Skill]]
_sources: list[Source] = []


def source(read: Source) -> Source:
    """Declares a function that makes skills from the database. It is called again for each turn."""
    _sources.append(read)
    return read


def from_records() -> list[Skill]:
    return [skill for read in _sources for skill in read()]


def every_skill() -> Iterator[Skill]:
    """Those in folders come first, so that a search which ends among them costs no query."""
    yield from installed().skills.values()
    yield from from_records()


@functools.cache
def installed() -> Installed:
    """A broken skill is left out and reported, so the others keep working."""
    found = Installed()
    for root in settings.SKILLS_DIRS:
        if not root.is_dir():
            found.problems.append((root, "This folder does not exist."))
    for folder in _skill_folders():
        path = folder / "SKILL.md"  # the file to name if something goes wrong
        try:
            text = _read_guide(path, found)
            translations = {}
            for path in folder.glob("SKILL.??.md"):
                translations[path.name.split(".")[1]] = _read_guide(path, found)
            path = folder / "tools.py"
            names = _run(path) if path.exists() else {}
            tools = [value for value in names.values() if isinstance(value, Tool)]
            for tool in tools:
                _check(tool, found)
        except InvalidSkill as error:
            found.problems.append((path, str(error)))
        except Exception as error:  # tools.py is somebody else's code
            found.problems.append((path, repr(error)))
        else:
            hooks = {name: names[name] for name in HOOKS if callable(names.get(name))}
            found.skills[folder.name] = FolderSkill(folder.name, tools, hooks, folder, text, translations)
    return found


def _skill_folders() -> list[Path]:
    roots = [Path(app.path, "skills") for app in apps.get_app_configs()] + settings.SKILLS_DIRS
    entries = [entry for root in roots if root.is_dir() for entry in sorted(root.iterdir())]
    return [entry for entry in entries if entry.is_dir() and not entry.name.startswith((".", "_"))]


def _read_guide(path: Path, found: Installed) -> str:
    name = path.parent.name
    text = skillfile.normalise(path.read_text(encoding="utf-8"))
    skillfile.parse(text, folder=name)
    if name in found.skills:
        raise InvalidSkill(f"{found.skills[name].folder} has the same name.")
    return text


def _run(path: Path) -> dict[str, Any]:
    """By path, because a folder with a hyphen cannot be imported by name."""
    spec = importlib.util.spec_from_file_location(f"skill_{path.parent.name.replace('-', '_')}", path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules[spec.name] = module
    spec.loader.exec_module(module)
    return vars(module)


def _check(tool: Tool, found: Installed) -> None:
    taken = {other.name for skill in found.skills.values() for other in skill.tools}
    if tool.name in taken or tool.name == "load_skill_guide":
        raise InvalidSkill(f"Another skill already has a tool called {tool.name}.")
    if not re.fullmatch(r"[a-zA-Z0-9_]{1,64}", tool.name):
        raise InvalidSkill(f"{tool.name}: a tool's name takes up to 64 ASCII letters, digits and underscores.")
    try:
        Draft202012Validator.check_schema(tool.as_written().schema)
    except SchemaError as error:
        raise InvalidSkill(f"{tool.name}: invalid parameters: {error.message}") from error

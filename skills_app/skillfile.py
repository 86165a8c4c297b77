"""SKILL.md in the Agent Skills format."""

import re
from dataclasses import dataclass

import yaml
from django.utils.translation import gettext as _

MAX_CHARACTERS = 40_000
FIELDS = {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
FRONTMATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)(.*)", re.DOTALL)


class InvalidSkill(Exception):
    pass


@dataclass(frozen=True)
class SkillFile:
    name: str
    description: str
    body: str


def normalise(text: str) -> str:
    """The same text whatever editor or browser saved it."""
    return re.sub(r"\r\n?", "\n", text).replace("\0", "").lstrip("\ufeff").strip() + "\n"


def parse(text: str, *, folder: str | None = None) -> SkillFile:
    if len(text) > MAX_CHARACTERS:
        raise InvalidSkill(_("A guide may have at most %(most)s characters.") % {"most": MAX_CHARACTERS})
    match = FRONTMATTER.fullmatch(normalise(text))
    if not match:
        raise InvalidSkill(_("It must start with a header between two lines of ---."))
    try:
        header = yaml.safe_load(match[1])
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InvalidSkill(_("The header is not valid YAML: %(error)s") % {"error": error}) from error
    if not isinstance(header, dict):
        raise InvalidSkill(_("The header needs `name` and `description`."))
    if unknown := set(map(str, header)) - FIELDS:
        raise InvalidSkill(_("Unknown header fields: %(fields)s.") % {"fields": ", ".join(sorted(unknown))})
    name = _text(header, "name", 64)
    if not NAME.fullmatch(name):
        raise InvalidSkill(_("`name` takes lowercase letters and digits, with single hyphens between them."))
    if folder is not None and name != folder:
        raise InvalidSkill(_("`name` must be %(name)s.") % {"name": folder})
    for field, most in (("compatibility", 500), ("license", 1024), ("allowed-tools", 1024)):
        if field in header:
            _text(header, field, most)
    metadata = header.get("metadata", {})
    if not isinstance(metadata, dict) or not all(isinstance(v, str) for pair in metadata.items() for v in pair):
        raise InvalidSkill(_("`metadata` must map text to text. Put numbers in quotes."))
    if not match[2].strip():
        raise InvalidSkill(_("There are no instructions after the header."))
    return SkillFile(name, " ".join(_text(header, "description", 1024).split()), match[2].strip())


def _text(header: dict[str, object], field: str, most: int) -> str:
    value = header.get(field)
    if not isinstance(value, str) or not 1 <= len(value.strip()) <= most:
        raise InvalidSkill(_("`%(field)s` must be text of 1 to %(most)s characters.") % {"field": field, "most": most})
    return value.strip()

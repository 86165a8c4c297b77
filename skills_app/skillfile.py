"""SKILL.md in the Agent Skills format."""

import json
import re
from dataclasses import dataclass

import yaml
from django.utils.translation import gettext as _

from common.text import one_line

MAX_CHARACTERS = 40_000
FIELDS = {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
FRONTMATTER = re.compile(r"---[ \t]*\n(?P<header>.*?)\n---[ \t]*(?:\n|\Z)(?P<body>.*)", re.DOTALL)
# One that is neither quoted nor a block, with any indented lines that go on with it.
BARE_DESCRIPTION = re.compile(r"""^description: +(?P<description>[^\s"'|>].*(?:\n +\S.*)*)""", re.MULTILINE)
# The most characters that each field of text may have.
LONGEST = {"name": 64, "description": 1024, "compatibility": 500, "license": 1024, "allowed-tools": 1024}


class InvalidSkill(Exception):
    pass


@dataclass(frozen=True)
class SkillFile:
    name: str
    description: str
    body: str


def normalise(text: str) -> str:
    """The same text whatever editor or browser saved it."""
    text = re.sub(r"\r\n?", "\n", text).replace("\0", "").lstrip("\ufeff").strip() + "\n"
    match = FRONTMATTER.fullmatch(text)
    if match is None:
        return text
    header = BARE_DESCRIPTION.sub(_quoted_if_it_must_be, match["header"])
    return text[: match.start("header")] + header + text[match.end("header") :]


def _quoted_if_it_must_be(line: re.Match[str]) -> str:
    """People write a description as a sentence, but YAML takes its ": " for a key and its " #" for a comment."""
    description = one_line(line["description"])
    if not re.search(r":( |$)| #|^[-?@`%&*!#\[{]", description):
        return line[0]
    return f"description: {json.dumps(description, ensure_ascii=False)}"


def parse(text: str, *, folder: str | None = None) -> SkillFile:
    if len(text) > MAX_CHARACTERS:
        raise InvalidSkill(_("A guide may have at most %(most)s characters.") % {"most": MAX_CHARACTERS})
    match = FRONTMATTER.fullmatch(normalise(text))
    if not match:
        raise InvalidSkill(_("It must start with a header between two lines of ---."))
    header = _read_header(match["header"])
    name = _text(header, "name")
    if not NAME.fullmatch(name):
        raise InvalidSkill(_("`name` takes lowercase letters and digits, with single hyphens between them."))
    if folder is not None and name != folder:
        raise InvalidSkill(_("`name` must be %(name)s.") % {"name": folder})
    _check_optional_fields(header)
    body = match["body"].strip()
    if not body:
        raise InvalidSkill(_("There are no instructions after the header."))
    return SkillFile(name, one_line(_text(header, "description")), body)


def written(content: SkillFile) -> str:
    header = {"name": content.name, "description": one_line(content.description)}
    dumped = yaml.safe_dump(header, allow_unicode=True, sort_keys=False, width=MAX_CHARACTERS)
    return normalise(f"---\n{dumped}---\n\n{content.body}")


def renamed(text: str, name: str) -> str:
    return (
        text if parse(text).name == name else re.sub(r"^name:.*$", f"name: {name}", text, count=1, flags=re.MULTILINE)
    )


def _read_header(text: str) -> dict[str, object]:
    try:
        header = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 2 if mark else 2  # YAML counts from 0, and after the line of dashes
        problem = _("The header cannot be read near line %(line)s. Write each field on one line, as `name: text`.")
        raise InvalidSkill(problem % {"line": line}) from error
    if not isinstance(header, dict):
        raise InvalidSkill(_("The header needs `name` and `description`."))
    if unknown := {str(field) for field in header} - FIELDS:
        raise InvalidSkill(_("Unknown header fields: %(fields)s.") % {"fields": ", ".join(sorted(unknown))})
    return header


def _check_optional_fields(header: dict[str, object]) -> None:
    for field in ("compatibility", "license", "allowed-tools"):
        if field in header:
            _text(header, field)
    metadata = header.get("metadata", {})
    if not isinstance(metadata, dict) or not all(isinstance(part, str) for part in [*metadata, *metadata.values()]):
        raise InvalidSkill(_("`metadata` must map text to text. Put numbers in quotes."))


def _text(header: dict[str, object], field: str) -> str:
    value = header.get(field)
    most = LONGEST[field]
    if not isinstance(value, str) or not 1 <= len(value.strip()) <= most:
        raise InvalidSkill(_("`%(field)s` must be text of 1 to %(most)s characters.") % {"field": field, "most": most})
    return value.strip()

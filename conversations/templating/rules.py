"""What WhatsApp asks of a template. Breaking one of these costs a rejection, which blocks the name for 30 days."""

import re
import unicodedata
from collections.abc import Iterator

from django.utils.translation import gettext as _

from common.text import words
from conversations.models import Template
from conversations.templating import approved_templates
from conversations.templating.approved_templates import VARIABLE

NAME = re.compile(r"[a-z0-9_]+")
NUMBERED = re.compile(r"\{\{[1-9][0-9]?\}\}")
MOST_EMOJI = 10
Problem = tuple[str, str]  # the field, and what is wrong with it


def variables_in(body: str) -> list[str]:
    """In the order of their numbers."""
    return sorted(set(VARIABLE.findall(body)), key=lambda name: (len(name), name))


def problems(template: Template) -> list[Problem]:
    found = [("name", problem) for problem in _of_name(template)]
    found += [("body", problem) for problem in _of_body(template)]
    return found + [("samples", problem) for problem in _of_samples(template)]


def _of_name(template: Template) -> Iterator[str]:
    if not NAME.fullmatch(template.name):
        yield _("Use only lower-case letters with no accents, digits and underscores.")
    if Template.objects.exclude(pk=template.pk).filter(name=template.name, language=template.language).exists():
        yield _("There is already a template with that name in that language.")


def _of_body(template: Template) -> Iterator[str]:
    body = template.body
    between_variables = NUMBERED.split(body)
    fixed_text = " ".join(between_variables)
    if "{{" in fixed_text or "}}" in fixed_text:
        yield _("Write each variable as a number in double braces, like {{1}}.")
        return
    count = len(template.variables)
    if template.variables != [str(number) for number in range(1, count + 1)]:
        yield _("Number the variables from 1, with no gaps.")
    if count and not (words(between_variables[0]) and words(between_variables[-1])):
        yield _("It cannot begin or end with a variable. Put some words there.")
    if any(not text.strip() for text in between_variables[1:-1]):
        yield _("Two variables cannot be side by side. Put some words between them.")
    if len(words(fixed_text)) < 2 * count + 1:
        yield _("It has too few words for its variables. It needs at least %(least)s.") % {"least": 2 * count + 1}
    if " " * 5 in body:
        yield _("It cannot have more than four spaces in a row.")
    if sum(unicodedata.category(character) == "So" for character in body) > MOST_EMOJI:
        yield _("It cannot have more than %(most)s emoji.") % {"most": MOST_EMOJI}
    if too_long := approved_templates.length_problem(template, template.sample_values):
        yield too_long
    others = Template.objects.exclude(pk=template.pk).exclude(status=Template.Status.REJECTED)
    if twin := others.filter(body=body, language=template.language).first():
        yield _("WhatsApp refuses duplicates, and %(name)s has the same text.") % {"name": twin}


def _of_samples(template: Template) -> Iterator[str]:
    needed, given = len(template.variables), len(template.sample_values)
    if given != needed:
        problem = _("Give one example for each variable. Variables: %(needed)s. Examples: %(given)s.")
        yield problem % {"needed": needed, "given": given}

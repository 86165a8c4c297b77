"""The templates that come with the product."""

import functools
import itertools
from pathlib import Path
from typing import Any

import yaml
from django.db import transaction

from conversations.models import Business, Template
from conversations.templating import rules


@functools.cache
def _catalogue() -> dict[str, dict[str, Any]]:
    return dict(yaml.safe_load(Path(__file__).with_name("ready_templates.yaml").read_bytes()))


def unsaved() -> list[Template]:
    """The Spanish ones address the customer as the business does."""
    pronoun = Business.current().pronoun_in_use
    return [
        Template(
            name=f"{purpose}_{language}",
            language=language,
            body=written.get(pronoun, written["body"]),
            variables=rules.variables_in(written["body"]),
            samples="\n".join(written["samples"]),
            status=Template.Status.DRAFT,
            asked_category=Template.Category.UTILITY,
            purpose=purpose,
        )
        for purpose, by_language in _catalogue().items()
        for language, written in by_language.items()
    ]


def not_yet_added() -> list[Template]:
    """Returns those whose text no template has. One whose name is taken, as by an older wording, gets a number."""
    stored = list(Template.objects.all())
    texts = {(template.language, template.body) for template in stored}
    names = {template.name for template in stored}
    missing = [template for template in unsaved() if (template.language, template.body) not in texts]
    for template in missing:
        numbered = (f"{template.name}_{number}" for number in itertools.count(2))
        template.name = next(name for name in itertools.chain([template.name], numbered) if name not in names)
    return missing


@transaction.atomic
def add(language: str) -> list[Template]:
    """Gives all of that language's, whether they were added now or before."""
    list(Business.objects.select_for_update(no_key=True))  # so that a double click adds each once
    Template.objects.bulk_create([template for template in not_yet_added() if template.language == language])
    return list(Template.objects.filter(language=language, body__in=[template.body for template in unsaved()]))


def variables_for(purpose: str) -> list[str]:
    return rules.variables_in(_catalogue()[purpose]["en"]["body"])

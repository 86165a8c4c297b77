"""The default fixed replies, from each app's phrases.yaml. Business.say applies the owner's changes."""

import functools
import re
from collections.abc import Mapping
from pathlib import Path

import yaml
from django.apps import apps

PLACEHOLDER = re.compile(r"\{(\w+)\}")


@functools.cache
def catalogue() -> dict[str, dict[str, str]]:
    files = [Path(app.path, "phrases.yaml") for app in apps.get_app_configs()]
    each = [yaml.load(file.read_bytes(), yaml.CSafeLoader) for file in files if file.exists()]
    return {key: texts for of_one_app in each for key, texts in of_one_app.items()}


def default(key: str, language: str, *, pronoun: str = "") -> str:
    """In English where another app's phrases.yaml lacks that language.

    Spanish is written with "tú". A phrase also has `vos` or `usted` where that pronoun changes it.
    """
    texts = catalogue()[key]
    with_that_pronoun = texts.get(pronoun) if language == "es" else None
    return with_that_pronoun or texts.get(language) or texts["en"]


def placeholders(text: str) -> set[str]:
    return set(PLACEHOLDER.findall(text))


def without(text: str, name: str) -> str:
    """For a placeholder that has no value: "Hola, {name}." becomes "Hola.", and "{name}, ya salió" "Ya salió"."""
    placeholder = re.escape("{" + name + "}")
    opening_a_line = re.compile(rf"^([¡¿]?){placeholder}[,:.! ]*(.?)", re.MULTILINE)
    text = opening_a_line.sub(lambda match: match[1] + match[2].upper(), text)
    return re.sub(rf",? *{placeholder}", "", text)


def fill(text: str, values: Mapping[str, object]) -> str:
    return PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), text).strip()

"""The types that an owner chooses from, in place of writing a JSON Schema."""

import json
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from skills_app.tools import Json


class ValueType(models.TextChoices):
    TEXT = "text", _("Text")
    INTEGER = "integer", _("Whole number")
    NUMBER = "number", _("Number")
    BOOLEAN = "boolean", _("Yes or no")
    DATE = "date", _("Date, as 2027-03-05")
    DATE_AND_TIME = "date_and_time", _("Date and time, as 2027-03-05 11:00:00")
    TEXTS = "texts", _("List of texts")
    OTHER = "other", _("As it was imported")


# Those that say more come first, because a schema has the first type whose keywords it has.
SCHEMAS: dict[str, Json] = {
    ValueType.DATE: {"type": "string", "pattern": r"^\d{4}-\d\d-\d\d$"},
    ValueType.DATE_AND_TIME: {"type": "string", "pattern": r"^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$"},
    ValueType.TEXT: {"type": "string"},
    ValueType.INTEGER: {"type": "integer"},
    ValueType.NUMBER: {"type": "number"},
    ValueType.BOOLEAN: {"type": "boolean"},
    ValueType.TEXTS: {"type": "array", "items": {"type": "string"}},
}
READS_AS: dict[str, tuple[type, ...]] = {
    ValueType.INTEGER: (int,),
    ValueType.NUMBER: (int, float),
    ValueType.BOOLEAN: (bool,),
}


def type_of(schema: Json) -> ValueType:
    fitting = (name for name, keywords in SCHEMAS.items() if schema | keywords == schema)
    return ValueType(next(fitting, ValueType.OTHER))


def read(text: str, value_type: str) -> Any:
    """Returns the value that an owner typed. Raises ValueError."""
    if value_type == ValueType.TEXTS:
        return [item.strip() for item in text.split(",") if item.strip()]
    if value_type == ValueType.OTHER and text.startswith(("[", '{"')):
        return json.loads(text, parse_constant=int)
    if value_type not in READS_AS or text.startswith("{"):  # a client's value gets its type when it is filled in
        return text
    value = json.loads(text.lower(), parse_constant=int)  # `int` refuses NaN, which the database would
    if type(value) not in READS_AS[value_type]:
        raise ValueError(text)
    return value


def written(value: Any, value_type: str) -> str:
    """As `read` takes it."""
    if value_type == ValueType.TEXTS and isinstance(value, list):
        return ", ".join(map(str, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

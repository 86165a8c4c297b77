"""Turns somebody else's JSON Schema into one that is safe to check arguments with and to show to a model."""

import re
from typing import Any
from urllib.parse import unquote

from django.utils.translation import gettext as _
from jsonschema import Draft202012Validator, SchemaError

Json = dict[str, Any]
MOST_PARTS = 300  # of one schema, once its references are followed
LONGEST_DESCRIPTION = 500
# Keywords that are copied, if their value has this type. Examples, titles and vendors' own are left out.
KEPT: dict[str, type | tuple[type, ...]] = {
    "type": (str, list),
    "enum": list,
    "format": str,
    "const": (str, int, float),
    "default": (str, int, float),
    **dict.fromkeys(["minimum", "maximum", "multipleOf"], (int, float)),
    **dict.fromkeys(["minLength", "maxLength", "minItems", "maxItems"], int),
}


class Unusable(Exception):
    """Its message says why, for the owner."""


class Document:
    """An OpenAPI document or a schema, in which `$ref` points to another of its parts."""

    def __init__(self, root: Json) -> None:
        self._root = root
        self._parts = 0

    def followed(self, node: Any) -> Json:
        """Returns what `node` refers to, with any keys that it has beside its `$ref`."""
        seen = set()
        while isinstance(node, dict) and isinstance(reference := node.get("$ref"), str):
            if reference in seen:
                return {}
            seen.add(reference)
            node = self._at(reference) | {key: value for key, value in node.items() if key != "$ref"}
        return node if isinstance(node, dict) else {}

    def schema(self, node: Any) -> Json:
        """Returns a copy with no references. Where it contains itself, any value is taken."""
        self._parts = 0
        copy = self._copy(node, inside=())
        try:
            Draft202012Validator.check_schema(copy)
        except SchemaError as error:
            raise Unusable(_("Its parameters are not well described.")) from error
        return copy

    def _at(self, reference: str) -> Json:
        if not reference.startswith("#"):
            raise Unusable(_("It refers to another file: %(reference)s") % {"reference": reference[:100]})
        node: Any = self._root
        for step in unquote(reference).split("/")[1:]:
            children = {str(place): one for place, one in enumerate(node)} if isinstance(node, list) else node
            node = children.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(children, dict) else None
        if not isinstance(node, dict):
            raise Unusable(_("It refers to a part that is missing: %(reference)s") % {"reference": reference[:100]})
        return node

    def _copy(self, node: Any, inside: tuple[Any, ...]) -> Json:
        self._parts += 1
        if self._parts > MOST_PARTS:
            raise Unusable(_("Its parameters have over %(most)s parts.") % {"most": MOST_PARTS})
        if isinstance(node, dict) and "$ref" in node:
            if node["$ref"] in inside:
                return {}
            inside = (*inside, node["$ref"])
        node = self.followed(node)
        copy = _own_keywords(node)
        if "items" in node:
            copy["items"] = self._copy(node["items"], inside)
        if alternatives := node.get("anyOf") or node.get("oneOf"):
            copy["anyOf"] = [self._copy(one, inside) for one in alternatives]
        if properties := node.get("properties"):
            writable = {name: one for name, one in properties.items() if not self.followed(one).get("readOnly")}
            copy["properties"] = {name: self._copy(one, inside) for name, one in writable.items()}
            copy["additionalProperties"] = bool(node.get("additionalProperties"))
        if isinstance(node.get("required"), list):
            read_only = set(node.get("properties", ())) - set(copy.get("properties", ()))
            copy["required"] = [name for name in node["required"] if name not in read_only]
        for part in node.get("allOf", ()):
            copy = _joined(copy, self._copy(part, inside))
        return copy


def _own_keywords(node: Json) -> Json:
    kept = {keyword: node[keyword] for keyword, kind in KEPT.items() if isinstance(node.get(keyword), kind)}
    if isinstance(description := node.get("description"), str) and description.strip():
        kept["description"] = " ".join(description.split())[:LONGEST_DESCRIPTION]
    if _python_can_read(node.get("pattern")):
        kept["pattern"] = node["pattern"]
    return kept


def _python_can_read(pattern: Any) -> bool:
    try:
        re.compile(pattern)
    except (re.error, TypeError):
        return False
    return True


def _joined(schema: Json, part: Json) -> Json:
    both = part | schema
    if "properties" in both:
        both["properties"] = part.get("properties", {}) | schema.get("properties", {})
    if "required" in both:
        both["required"] = list(dict.fromkeys([*part.get("required", []), *schema.get("required", [])]))
    return both

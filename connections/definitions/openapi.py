"""Reads the operations of an OpenAPI 3 or Swagger 2 document, in JSON or YAML.

It imports no model, because it runs in a process of its own.
"""

import json
from dataclasses import dataclass
from typing import Any

import yaml
from django.utils.translation import gettext as _

from common.reading import files, isolation
from common.reading.files import UnreadableFile
from common.text import clean_line, join_filled
from connections.definitions import offered
from connections.definitions.offered import Offered, OfferedParameter
from connections.definitions.schemas import Document, Json, Unusable

METHODS = ("get", "post", "put", "patch", "delete")
MOST_OPERATIONS = 2000
LONGEST_DESCRIPTION = 1000
LIMITS = isolation.ResourceLimits(megabytes=1000, seconds=20)
SENT_BY_US = ("authorization", "accept", "content-type", "idempotency-key")  # headers


@dataclass(frozen=True)
class Api:
    operations: list[Offered]
    addresses: list[str]  # at which the document says that it is served


def read(data: bytes) -> Api:
    """Raises UnreadableFile."""
    files.check_size(data)
    return isolation.read(_read, data, LIMITS, if_damaged=_("It is not an OpenAPI document in JSON or YAML."))


def _read(data: bytes) -> Api:
    root = _parsed(files.decode(data))
    if not (isinstance(root, dict) and {"openapi", "swagger"} & root.keys() and isinstance(root.get("paths"), dict)):
        raise UnreadableFile(_("It is not an OpenAPI document in JSON or YAML."))
    document = Document(root)
    items = {path: item for path, item in root["paths"].items() if path.startswith("/") and item}
    found = [(path, method) for path, item in items.items() for method in METHODS if method in item]
    if len(found) > MOST_OPERATIONS:
        raise UnreadableFile(_("It has over %(most)s operations.") % {"most": MOST_OPERATIONS})
    if not found:
        raise UnreadableFile(_("It has no operations."))
    addresses = [server["url"] for server in root.get("servers", [])] or [root.get("basePath", "")]
    operations = [_operation(document, path, items[path], method) for path, method in found]
    return Api(operations, [address for address in addresses if address.strip("/")])


def _parsed(text: str) -> Any:
    """As JSON would give it: YAML also has dates, and keys that are numbers."""
    try:
        if not text.lstrip().startswith("{"):
            text = json.dumps(yaml.load(text, yaml.CSafeLoader), default=str)
        return json.loads(text, parse_constant=str)
    except json.JSONDecodeError as error:
        line = error.lineno
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
    raise UnreadableFile(_("It cannot be read as JSON or YAML near line %(line)s.") % {"line": line})


def _operation(document: Document, path: str, item: Json, method: str) -> Offered:
    operation = item[method] or {}
    label = f"{method.upper()} {path}"
    name = offered.tool_name(str(operation.get("operationId") or label))
    texts = [clean_line(str(operation.get(key) or "")) for key in ("summary", "description")]
    description = join_filled("\n", list(dict.fromkeys(texts)))[:LONGEST_DESCRIPTION] or label
    parameters, problem = [], ""
    try:
        declared = [document.followed(one) for one in [*item.get("parameters", []), *operation.get("parameters", [])]]
        # An operation's own parameter replaces its path's.
        for one in {(one["in"], one["name"]): one for one in declared}.values():
            parameters += _parameters_of(document, one, has_a_body=method != "get")
        in_the_address = {parameter.name for parameter in parameters}
        in_the_body = _body(document, document.followed(operation.get("requestBody")))
        parameters += [parameter for parameter in in_the_body if parameter.name not in in_the_address]
    except Unusable as error:
        problem = str(error)
    except (AttributeError, KeyError, TypeError):
        problem = _("Its parameters are not well described.")
    return Offered(name, description, method != "get", parameters, method.upper(), path, problem=problem)


def _parameters_of(document: Document, declared: Json, *, has_a_body: bool) -> list[OfferedParameter]:
    """One, or none for a header that can be left out, or several for Swagger 2's body."""
    place, name = declared["in"], declared["name"]
    if place == "body":
        return _fields_of(document.schema(declared["schema"]))
    if place == "formData":
        raise Unusable(_("Its body is not a JSON object."))
    if place not in ("path", "query", "header", "cookie"):
        raise Unusable(_("Its parameters are not well described."))
    if place in ("header", "cookie"):
        if declared.get("required") and name.lower() not in SENT_BY_US:
            raise Unusable(_("It needs the header or cookie %(name)s.") % {"name": name})
        return []
    schema = document.schema({"description": declared.get("description")} | declared.get("schema", declared))
    is_required = place == "path" or declared.get("required") is True
    return [OfferedParameter(name, schema, is_required, in_query=has_a_body and place == "query")]


def _body(document: Document, body: Json) -> list[OfferedParameter]:
    content = body.get("content", {})
    for media_type, described in content.items():
        if "json" in media_type or media_type == "*/*":
            return _fields_of(document.schema(described.get("schema")))
    if content:
        raise Unusable(_("Its body is not a JSON object."))
    return []


def _fields_of(schema: Json) -> list[OfferedParameter]:
    if schema.get("type", "object") != "object" or ("anyOf" in schema and "properties" not in schema):
        raise Unusable(_("Its body is not a JSON object."))
    return offered.parameters_in(schema)

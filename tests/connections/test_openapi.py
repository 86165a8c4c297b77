import json

import pytest
import yaml

from common.reading.files import UnreadableFile
from connections.definitions import openapi


def read(paths, **more):
    document = {"openapi": "3.0.3", "paths": paths, **more}
    return openapi.read(json.dumps(document).encode()).operations


def body(schema, media_type="application/json"):
    return {"requestBody": {"content": {media_type: {"schema": schema}}}}


def described(operation):
    return {one.name: (one.schema, one.required, one.in_query) for one in operation.parameters}


def test_parameters_come_from_the_path_the_query_and_the_body():
    number = {"type": "integer", "minimum": 1}
    schemas = {
        "Base": {"properties": {"id": {"readOnly": True}, "start": {"type": "string"}}, "required": ["id", "start"]},
        "Booking": {"allOf": [{"$ref": "#/components/schemas/Base"}, {"properties": {"seats": number}}]},
    }
    operation = body({"$ref": "#/components/schemas/Booking"}) | {"operationId": "moveBooking", "summary": "Mueve."}
    operation["parameters"] = [{"$ref": "#/components/parameters/notify"}, {"name": "X-Trace", "in": "header"}]
    item = {"parameters": [{"name": "ref", "in": "path", "schema": number}], "put": operation}
    notify = {"name": "notify", "in": "query", "description": "Avisa.", "schema": {"type": "boolean", "example": 1}}
    (found,) = read({"/bookings/{ref}": item}, components={"schemas": schemas, "parameters": {"notify": notify}})
    assert (found.name, found.description, found.writes, found.problem) == ("move_booking", "Mueve.", True, "")
    assert described(found) == {
        "ref": (number, True, False),
        "notify": ({"type": "boolean", "description": "Avisa."}, False, True),
        "start": ({"type": "string"}, True, False),
        "seats": (number, False, False),
    }


def test_swagger_2_as_a_windows_editor_saves_it():
    parameters = [
        {"name": "día", "in": "query", "type": "string", "required": True, "enum": ["mañana"]},
        {"name": "body", "in": "body", "schema": {"properties": {"note": {"type": "string"}}}},
    ]
    document = {"swagger": "2.0", "basePath": "/v2", "paths": {"/turnos": {"post": {"parameters": parameters}}}}
    text = yaml.safe_dump(document, allow_unicode=True).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        api = openapi.read(text.encode(encoding))
        assert (api.addresses, api.operations[0].name) == (["/v2"], "post_turnos")
        assert described(api.operations[0]) == {
            "día": ({"type": "string", "enum": ["mañana"]}, True, True),
            "note": ({"type": "string"}, False, False),
        }


def test_a_schema_that_contains_itself_ends():
    node = {"type": "object", "properties": {"parent": {"$ref": "#/Node"}, "code": {"pattern": r"\p{L}"}}}
    (found,) = read({"/nodes": {"post": body({"$ref": "#/Node"})}}, Node=node)
    assert described(found) == {"parent": ({}, False, False), "code": ({}, False, False)}


def test_an_operation_that_cannot_be_used_says_why_and_spares_the_others():
    doubling = {f"S{n}": {"properties": {side: {"$ref": f"#/S{n + 1}"} for side in "ab"}} for n in range(40)}
    problems = {
        "not a JSON object": body({"type": "array"}),
        "Its body is not": body({}, "multipart/form-data"),
        "another file: other.yml": body({"$ref": "other.yml#/Booking"}),
        "missing: #/Gone": body({"$ref": "#/Gone"}),
        "over 300 parts": body({"$ref": "#/S0"}),
        "X-Shop": {"parameters": [{"name": "X-Shop", "in": "header", "required": True}]},
        "not well described": {"parameters": [{"name": "a", "in": "query", "schema": {"type": "file"}}]},
        "Its parameters are": {"parameters": [{"name": "a", "in": "Path"}]},
        "well described": {"parameters": [{"name": "a"}]},
    }
    paths = {f"/{place}": {"post": operation} for place, operation in enumerate([*problems.values(), {}])}
    *unusable, usable = read(paths, **doubling, S40={})
    assert [named in found.problem for named, found in zip(problems, unusable, strict=True)] == [True] * len(problems)
    assert usable.problem == ""


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"", "empty"),
        (b"<html><body>Sign in</body></html>", "not an OpenAPI document"),
        (b'{"openapi": "3.0.0", \n"paths": {', "near line 2"),
        (b"openapi: 3.0.0\npaths:\n  /a: [\n", "near line 4"),
        (b"openapi: 3.0.0\npaths: {}", "no operations"),
    ],
)
def test_a_file_that_is_no_such_document_is_refused_with_its_cause(content, named):
    with pytest.raises(UnreadableFile, match=named):
        openapi.read(content)

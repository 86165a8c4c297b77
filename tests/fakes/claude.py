"""A Messages API that plays a script, and refuses the requests that the real one refuses."""

import json
import uuid
import zlib

from tests.fakes.http import Response, StandIn

KEY = "test-anthropic-key"
BANNED_IN_STRICT = ("minimum", "maximum", "multipleOf", "minLength", "maxLength", "maxItems", "oneOf", "not")


def says(text, stop="end_turn"):
    return {"content": [{"type": "text", "text": text}] if text else [], "stop_reason": stop}


def calls(tool, /, **arguments):
    return {"content": [{"type": "tool_use", "name": tool, "input": arguments}], "stop_reason": "tool_use"}


def both(*steps, stop="tool_use"):
    return {"content": [block for step in steps for block in step["content"]], "stop_reason": stop}


def fails(status, code=None, message="Refused by the stand-in", **headers):
    error = {"type": "api_error", "message": message, "details": {"error_code": code}}
    return Response({"type": "error", "error": error}, status, headers)


def objects_to(*phrases, kind="untrue"):
    """A checker that finds a problem wherever the reply has one of these."""

    def checker(check):
        found = [phrase for phrase in phrases if phrase in check.subject]
        return {"problems": [{"kind": kind, "quote": phrase, "why": "Nada lo respalda."} for phrase in found]}

    return checker


def agrees(_check):
    return {"agrees": True}


class Check:
    """A request to the checker."""

    def __init__(self, body):
        self.body = body
        self.model = body["model"]
        self.schema = body["output_config"]["format"]["schema"]
        (self.instructions,) = (block["text"] for block in body["system"])
        ((self.facts, self.subject),) = ([block["text"] for block in one["content"]] for one in body["messages"])


class Seen:
    """One request, as a test wants to look at it."""

    def __init__(self, body):
        self.body = body
        self.messages = [
            {
                **m,
                "content": [{"type": "text", "text": m["content"]}] if isinstance(m["content"], str) else m["content"],
            }
            for m in body["messages"]
        ]
        self.static, self.dynamic = (block["text"] for block in body["system"])
        self.chat = json.dumps(self.messages, ensure_ascii=False)
        self.everything = f"{self.static}\n{self.dynamic}\n{self.chat}"
        self.results = [json.loads(b["content"]) for b in self.messages[-1]["content"] if b["type"] == "tool_result"]

    def binding(self, upto):
        """What a thinking block at this position is tied to."""
        prefix = [self.static, self.dynamic, self.body["tools"], self.messages[:upto]]
        return str(zlib.crc32(json.dumps(prefix, sort_keys=True).encode()))


class Claude(StandIn):
    def reset(self):
        self.steps, self.seen, self.refused = [says("Con gusto.")], [], []
        # It returns an answer, a step or a Response. By itself it finds no problem, and no agreement.
        self.checker, self.checks = lambda _check: {}, []

    def will(self, *steps):
        """The last step repeats. A step may be a function of the request."""
        self.steps = list(steps)

    @property
    def last(self):
        return self.seen[-1]

    @property
    def result(self):
        """The first tool result in the latest request."""
        return self.last.results[0]

    def respond(self, request):
        if request.headers.get("Authorization") != f"Bearer {KEY}":
            return fails(401)
        if request.path.startswith("/v1/models/"):
            name = request.path.rpartition("/")[2]
            return Response({"id": name, "type": "model", "lifecycle": "active"}) if "-5-" in name else fails(404)
        if "format" in request.json.get("output_config", {}):
            return self.check(Check(request.json))
        seen = Seen(request.json)
        self.seen.append(seen)
        if problem := next(_problems(seen), None):
            self.refused.append(problem)
            return fails(400)
        step = self.steps.pop(0) if len(self.steps) > 1 else self.steps[0]
        step = step(seen) if callable(step) else step
        if isinstance(step, Response):
            return step
        thinking = {"type": "thinking", "thinking": "", "signature": seen.binding(len(seen.messages))}
        blocks = [{"id": f"toolu_{uuid.uuid4().hex}", **b} if b["type"] == "tool_use" else b for b in step["content"]]
        usage = {"input_tokens": 100, "output_tokens": 20, "cache_read_input_tokens": 1000, **step.get("usage", {})}
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": seen.body["model"], "usage": usage}
        return Response({**message, "content": [thinking, *blocks], "stop_reason": step["stop_reason"]})

    def check(self, check):
        self.checks.append(check)
        is_blank = not all(text.strip() for text in (check.instructions, check.facts, check.subject))
        problems = (
            ["tools, or a blank block"] if "tools" in check.body or is_blank else [*_schema_problems(check.schema)]
        )
        if problems:
            self.refused += problems
            return fails(400)
        step = self.checker(check)
        if isinstance(step, Response):
            return step
        if "stop_reason" not in step:
            answer = {"problems": [], "agrees": False} | step
            step = says(json.dumps({name: answer[name] for name in check.schema["properties"]}))
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": check.model}
        return Response({**message, "usage": {"input_tokens": 2000, "output_tokens": 100}, **step})


def _schema_problems(schema):
    if any(keyword in schema for keyword in BANNED_IN_STRICT):
        yield "a keyword that structured output does not take"
    if schema.get("type") == "object" and schema.get("additionalProperties") is not False:
        yield "an object of a structured output must be closed"
    for part in [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]:
        yield from _schema_problems(part)


def _problems(seen):
    body, messages = seen.body, seen.messages
    if {"temperature", "top_p", "top_k", "stream", "thinking"} & set(body) or not (seen.static and seen.dynamic):
        yield "a parameter that the model rejects, or a blank system block"
    paused = any(block["type"] == "server_tool_use" for block in messages[-1]["content"])
    if messages[0]["role"] != "user" or (messages[-1]["role"] != "user" and not paused):
        yield "the conversation must begin and end with the user"
    yield from _tool_problems(body["tools"])
    awaited = []
    for position, message in enumerate(messages):
        content = message["content"]
        if not content or any(block["type"] == "text" and not block["text"].strip() for block in content):
            yield "empty content"
        answered = [block["tool_use_id"] for block in content if block["type"] == "tool_result"]
        if sorted(answered) != sorted(awaited) or any(b["type"] != "tool_result" for b in content[: len(answered)]):
            yield "each tool_use needs its result, first in the next message"
        awaited = [block["id"] for block in content if block["type"] == "tool_use"]
        signatures = [block["signature"] for block in content if block["type"] == "thinking"]
        if signatures != [seen.binding(position)] if awaited or signatures else False:
            yield "thinking was dropped, or replayed after its prefix changed"


def _tool_problems(tools):
    own = [tool for tool in tools if "input_schema" in tool]
    if len({tool["name"] for tool in tools}) < len(tools) or all(tool.get("defer_loading") for tool in tools):
        yield "repeated tool names, or every tool deferred"
    nodes = [tool["input_schema"] for tool in own if tool.get("strict")]
    strict, optional, unions = len(nodes), 0, 0
    for node in nodes:
        properties = node.get("properties", {})
        nodes += [*properties.values(), *node.get("anyOf", []), *filter(None, [node.get("items")])]
        optional += len(set(properties) - set(node.get("required", [])))
        unions += "anyOf" in node or isinstance(node.get("type"), list)
        if any(keyword in node for keyword in BANNED_IN_STRICT):
            yield "a keyword that strict schemas do not take"
        if node.get("type") == "object" and node.get("additionalProperties") is not False:
            yield "a strict object must be closed"
    if strict > 20 or optional > 24 or unions > 16:
        yield "over the caps for strict tools"

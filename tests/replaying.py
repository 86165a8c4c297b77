"""Replays a chat that is kept as YAML. Its customer's messages and its model's steps are both model-written.

That tests that the product gives a model what it needs and lets a right answer through. It says nothing of Claude.

A turn has what the customer `says`, `taps` or sends as a `photo`, or what `staff` do. `hears` are parts of what the
customer then gets, and `files` how many come with it. `model` has a step for each model call: its `text` and its tools.
A tool that is called several times has a list of arguments.
A step may use only what its request holds, so that must have its SKUs, its options' codes and what it has as `given`.
THE_QUOTE, THE_ORDER and THE_TICKET stand for the number of their latest.
"""

import json
import re

from tests.customers import work
from tests.fakes.claude import agrees, both, calls, says
from tests.files import picture

SKU_OR_CODE = re.compile(r"'(?:sku|code)': '([^']+)'")
LATEST = {"THE_QUOTE": "quotes", "THE_ORDER": "orders", "THE_TICKET": "tickets"}


def replay(turns, customer, claude, *, staff):
    """`staff` is called with what a turn says that they do."""
    for turn in turns:
        steps = turn.get("model", [])
        asked_before, sent_before = len(claude.seen), len(customer.received)
        claude.checker = agrees
        claude.will(*(_model_step(step, customer) for step in steps), says("One call too many."))
        _play(_with_numbers({name: turn[name] for name in turn.keys() - {"model", "hears"}}, customer), customer, staff)
        heard = "\n".join(customer.texts[sent_before:])
        requests = claude.seen[asked_before:]
        assert list(customer.conversation.turns.exclude(blocks=[]).values_list("blocks", flat=True)) == []
        assert len(requests) == len(steps), heard
        for step, request in zip(steps, requests, strict=True):
            needed = [*_with_numbers(step.get("given", []), customer), *SKU_OR_CODE.findall(str(step))]
            assert [part for part in needed if str(part) not in request.everything] == []
        assert [part for part in _with_numbers(turn.get("hears", []), customer) if part not in heard] == [], heard
        assert sum("MediaUrl" in sent.form for sent in customer.received[sent_before:]) == turn.get("files", 0)


def _with_numbers(written, customer):
    text = json.dumps(written, default=str)
    for name in (name for name in LATEST if name in text):
        ref = str(getattr(customer.conversation, LATEST[name]).latest("ref").ref)
        text = text.replace(f'"{name}"', ref).replace(name, ref)
    return json.loads(text)


def _model_step(written, customer):
    def respond(_request):
        step = _with_numbers(written, customer)
        tools = {
            tool: one if isinstance(one, list) else [one] for tool, one in step.items() if tool not in ("text", "given")
        }
        made = [calls(tool, **arguments) for tool, each in tools.items() for arguments in each]
        text = says(step.get("text", ""))
        return both(text, *made) if made else text

    return respond


def _play(turn, customer, staff):
    if "taps" in turn:
        offered = [(one, place, title) for one in customer.received for place, (_id, title) in enumerate(one.options)]
        offer, place, _title = [option for option in offered if option[2] == turn["taps"]][-1]
        customer.tap(offer, place)
    elif "staff" in turn:
        staff(turn["staff"])
        work()
    else:
        customer.ask(turn.get("says", ""), **(customer.file_fields(picture(), "image/png") if "photo" in turn else {}))

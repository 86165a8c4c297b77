"""The writes that a turn has made. They are kept until it commits, so that running it again repeats none."""

import dataclasses
import hashlib
import json

from rapidfuzz import fuzz

from common.text import plain
from skills_app.models import Write
from skills_app.tools import STORED_EFFECTS, Json, Mode, Tool, ToolContext

ALIKE = 60  # out of 100
NOT_REPEATED = (
    "Nothing new was done. This is the result of the call that was already made for these messages, with "
    "`made_with`. If yours is about another matter, make it again and it will be carried out."
)


def record(tool: Tool, arguments: Json, result: Json, ctx: ToolContext) -> None:
    if tool.replaces:
        Write.objects.filter(scope=ctx.scope, tool=tool.name).delete()
    Write.objects.create(
        scope=ctx.scope,
        tool=tool.name,
        fingerprint=_fingerprint(tool, arguments),
        arguments=arguments,
        answering=_digest(ctx.text),
        result=result,
        effects=dataclasses.asdict(ctx.effects),
    )


def replay(tool: Tool, arguments: Json, ctx: ToolContext) -> Json | None:
    """Returns the result of the earlier write that this call repeats, and gives `ctx` its effects. Or else None.

    A model words a call differently each time. So each write of an earlier run also stands, once, for a call that
    differs only in its texts. The model is told of that, and can insist.
    """
    identical = Write.objects.filter(scope=ctx.scope, fingerprint=_fingerprint(tool, arguments)).first()
    write = identical or _reworded(tool, arguments, ctx)
    if write is None:
        return None
    ctx.unrepeated_writes.discard(write.pk)
    ctx.effects = STORED_EFFECTS.validate_python(write.effects)
    result: Json = write.result
    return result if identical else result | {"made_with": write.arguments, "note": NOT_REPEATED}


def resume(ctx: ToolContext) -> list[Write]:
    """The writes of earlier runs of this turn. What they still owe the customer is staged again."""
    writes = list(Write.objects.filter(scope=ctx.scope).order_by("id"))
    ctx.unrepeated_writes.update(write.pk for write in writes)
    for write in writes:
        effects = STORED_EFFECTS.validate_python(write.effects)
        effects.staged = [message for message in effects.staged if message.durable]
        ctx.effects.add(effects)
    return writes


def forget(scope: str) -> None:
    """Call in the transaction that commits the turn."""
    Write.objects.filter(scope=scope).delete()


def move(scope: str, *, to: str) -> list[Write]:
    """For a turn that ends before its messages are sent. It returns those that moved, oldest first.

    One that staged only messages which need no approval is forgotten, or a later run would send those again.
    """
    moving = []
    for write in Write.objects.filter(scope=scope).order_by("id"):
        staged = STORED_EFFECTS.validate_python(write.effects).staged
        if not staged or any(message.needs_approval for message in staged):
            moving.append(write)
    Write.objects.filter(scope=to, fingerprint__in=[write.fingerprint for write in moving]).delete()
    Write.objects.filter(pk__in=[write.pk for write in moving]).update(scope=to)
    forget(scope)
    return moving


def _reworded(tool: Tool, arguments: Json, ctx: ToolContext) -> Write | None:
    """If the customer has written more since, they may want a second one, so its texts must also be alike."""
    is_safe_to_repeat = tool.replaces or tool.essential
    if not ctx.unrepeated_writes or ctx.mode != Mode.MODEL or ctx.direct or is_safe_to_repeat:
        return None
    texts, others = _split(arguments)
    likeness = {}
    for write in Write.objects.filter(pk__in=ctx.unrepeated_writes, tool=tool.name):
        earlier_texts, earlier_others = _split(write.arguments)
        score = fuzz.token_set_ratio(texts, earlier_texts)
        if others == earlier_others and (write.answering == _digest(ctx.text) or score >= ALIKE):
            likeness[write] = score
    return max(likeness, key=likeness.__getitem__, default=None)


def _split(arguments: Json) -> tuple[str, Json]:
    """Returns a call's texts, joined, and its other arguments that have a value."""
    texts = " ".join(plain(value) for value in arguments.values() if isinstance(value, str))
    return texts, {name: value for name, value in arguments.items() if value and not isinstance(value, str)}


def _fingerprint(tool: Tool, arguments: Json) -> str:
    """The same for the same call, whether an optional argument is null or left out."""
    given = {name: value for name, value in arguments.items() if value is not None}
    return _digest(json.dumps([tool.name, given], sort_keys=True))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()

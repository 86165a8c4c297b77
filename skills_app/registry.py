"""The one way to a tool, for every backend, button and failure path."""

import dataclasses
import functools
import json
import threading
import time
from collections.abc import Iterator
from typing import Any

import structlog
from jsonschema import Draft202012Validator

from skills_app import breakers, execution, faults, loader, writes
from skills_app.tools import (
    Call,
    Effects,
    ErrorType,
    Json,
    Mode,
    Outcome,
    Tool,
    ToolContext,
    ToolError,
    skill_tool,
)
from skills_app.waiting import in_thread, release_connection

BREAKER_THRESHOLD = 5
PARALLEL_CALLS = 8
MOST_PROBLEMS_REPORTED = 5
# Failures that are the tool's own. The other errors are its answer to a call that it could not grant.
FAULTS = (ErrorType.TIMEOUT, ErrorType.TOOL_FAILURE)
log = structlog.get_logger()
_merging = threading.Lock()


@skill_tool({"skill": {"type": "string", "description": "The skill's name, as listed in the system prompt."}})
def load_skill_guide(ctx: ToolContext, skill: str) -> Json:
    """Returns the business's own instructions for a skill. Load it when unsure how to proceed, or after an error."""
    if skill not in ctx.guides:
        raise ToolError(ErrorType.NOT_FOUND, "There is no such skill.", skills=list(ctx.guides))
    return {"guide": ctx.guides[skill].body}


def tools(ctx: ToolContext) -> dict[str, Tool]:
    """The tools of the skills that are on, always in the same order. Of two with one name, a folder's is kept."""
    found = {load_skill_guide.name: load_skill_guide}
    for skill in _active_skills(ctx):
        found |= {tool.name: tool for tool in skill.tools if _is_offered(tool, ctx) and tool.name not in found}
    return found


def names() -> set[str]:
    """Of every tool, whether its skill is on or off."""
    return {load_skill_guide.name, *(tool.name for skill in loader.every_skill() for tool in skill.tools)}


def dispatch(name: str, arguments: Any, ctx: ToolContext) -> Outcome:
    """A tool's failure is a result with an `error_type`. This raises only for a passing fault of the database."""
    started = time.monotonic()
    arguments = storable(arguments)
    # The tool gets effects of its own, so that one that failed or timed out leaves nothing on the turn.
    tool_ctx = dataclasses.replace(ctx, effects=Effects(), earlier_notes=ctx.earlier_notes | ctx.effects.notes)
    tool = tools(ctx).get(name)
    error_type = None
    replayed = False
    effects_stand = True
    try:
        result, replayed = _check_and_run(tool, arguments, tool_ctx)
    except ToolError as error:
        result = error.result
        error_type = error.error_type
        effects_stand = error_type not in FAULTS or error.keeps_writes
    ms = int((time.monotonic() - started) * 1000)
    is_error = error_type is not None
    is_settled = not is_error and result.get("note") != writes.NOT_REPEATED
    had_last_word = is_settled and bool(tool_ctx.effects.staged) and tool is not None and tool.last_word
    outcome = Outcome(storable(name), arguments, result, is_error, ms, replayed, had_last_word)
    with _merging:
        if effects_stand:
            ctx.effects.add(tool_ctx.effects)
        ctx.calls.append(outcome)
    logged_name = "?" if error_type == ErrorType.UNKNOWN_TOOL else name  # a made-up name may hold a customer's words
    log.info("tool_call", tool=logged_name, error_type=error_type, ms=ms, replayed=replayed)
    return outcome


def dispatch_all(calls: list[Call], ctx: ToolContext) -> list[Outcome]:
    """Reads run side by side. A write waits for the calls before it, and those after it wait for the write."""
    known = tools(ctx)
    outcomes: list[Outcome] = []
    reads: list[Call] = []

    def finish_reads() -> None:
        release_connection()
        running = [in_thread(functools.partial(dispatch, call.tool, call.arguments, ctx)) for call in reads]
        outcomes.extend(future.result() for future in running)
        reads.clear()

    for call in calls:
        if call.tool in known and known[call.tool].writes:
            finish_reads()
            outcomes.append(dispatch(call.tool, call.arguments, ctx))
        else:
            reads.append(call)
            if len(reads) == PARALLEL_CALLS:
                finish_reads()
    finish_reads()
    return outcomes


def works_with_staff(name: str) -> bool:
    return next((tool.with_staff for skill in loader.every_skill() for tool in skill.tools if tool.name == name), False)


def as_text(outcome: Outcome) -> str:
    return json.dumps(outcome.result, ensure_ascii=False)


def context_blocks(ctx: ToolContext) -> list[str]:
    """Each skill's part of the dynamic prompt block."""
    return [text for text in _hooks(ctx, "context") if text]


def shared_blocks(ctx: ToolContext) -> list[str]:
    """Each skill's part of the cached prompt block. Their hooks get no `ctx`, so no part can depend on the customer."""
    return [text for text in _call_hooks(ctx, "shared_context") if text]


def evidence(ctx: ToolContext, text: str) -> list[Any]:
    """What each skill knows to be true now, for reviewing a reply. `text` has the words that may name its subjects."""
    return list(_call_hooks(ctx, "evidence", ctx, text))


def interception(ctx: ToolContext) -> Call | None:
    """A call that a skill wants made, with no model, for the messages being answered."""
    return next((call for call in _hooks(ctx, "intercept") if call), None)


def call_without_model(ctx: ToolContext) -> Call | None:
    """A call with which some skill can answer the messages while there is no model."""
    return next((call for call in _hooks(ctx, "without_model") if call), None)


def anything_unfinished(ctx: ToolContext) -> bool:
    """Whether some skill has business open with this customer."""
    return any(_hooks(ctx, "unfinished"))


def storable(value: Any) -> Any:
    """Without what Postgres refuses (NUL, lone surrogates), and with 3.0 as the integer that JSON Schema says it is."""
    if isinstance(value, str):
        return value.replace("\0", "").encode(errors="replace").decode()
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [storable(item) for item in value]
    return value


def _is_offered(tool: Tool, ctx: ToolContext) -> bool:
    if ctx.mode == Mode.SUGGESTION and (tool.writes or tool.last_word):
        return False
    return ctx.direct or not tool.for_buttons


def _active_skills(ctx: ToolContext) -> list[loader.Skill]:
    """The database is asked for more only if some guide has no folder, so most businesses pay no query for it."""
    in_folders = loader.installed().skills
    skills: list[loader.Skill] = [in_folders[name] for name in sorted(in_folders)]
    if ctx.guides.keys() - in_folders.keys():
        skills += loader.from_records()
    return [skill for skill in skills if skill.name in ctx.guides or skill.essential]


def _hooks(ctx: ToolContext, name: str) -> Iterator[Any]:
    return _call_hooks(ctx, name, ctx)


def _call_hooks(ctx: ToolContext, name: str, *arguments: Any) -> Iterator[Any]:
    """What the function of this name returns in each skill that has one. One that raises is logged and passed over."""
    for skill in _active_skills(ctx):
        if hook := skill.hooks.get(name):
            try:
                yield hook(*arguments)
            except Exception as error:
                if faults.is_passing(error):
                    raise
                log.exception("skill_hook_failed", skill=skill.name, hook=name)


def _check_and_run(tool: Tool | None, arguments: Any, ctx: ToolContext) -> tuple[Json, bool]:
    """Returns the result, and whether it is that of the same write in an earlier run of this turn."""
    if tool is None:
        raise ToolError(ErrorType.UNKNOWN_TOOL, "There is no such tool. Use only those that you were given.")
    _check_arguments(tool, arguments)
    if tool.writes and (earlier_result := writes.replay(tool, arguments, ctx)) is not None:
        return earlier_result, True
    if not tool.essential:
        _check_limits(tool, ctx)
    return _run_under_breaker(tool, arguments, ctx), False


def _check_arguments(tool: Tool, arguments: Any) -> None:
    errors = Draft202012Validator(tool.schema).iter_errors(arguments)
    # A message begins by quoting the value, which may be long, and ends with what is wrong with it.
    problems = [f"{error.json_path}: {error.message[-200:]}" for error in errors]
    if problems:
        advice = "Fix the arguments, or load the skill's guide."
        raise ToolError(ErrorType.BAD_ARGUMENTS, advice, problems=problems[:MOST_PROBLEMS_REPORTED])


def _check_limits(tool: Tool, ctx: ToolContext) -> None:
    # The conversation's own limit comes first, so one that is over it spends nothing of the shared one.
    allowed = breakers.within_limit(f"{ctx.scope}:{tool.name}", tool.per_minute)
    if allowed and tool.global_per_minute:
        allowed = breakers.within_limit(f"all:{tool.name}", tool.global_per_minute)
    if not allowed:
        raise ToolError(ErrorType.RATE_LIMITED, "Too many calls this minute. Answer with what you have.")
    # A refused tap ends in a handoff, just as a failed one does. So it is tried, unless that would trouble a provider.
    is_worth_trying = ctx.direct and not tool.external
    if not is_worth_trying and not breakers.allows(tool.name):
        raise ToolError(ErrorType.CIRCUIT_OPEN, "This tool is down for now. Do not retry; hand off if it is needed.")


def _run_under_breaker(tool: Tool, arguments: Json, ctx: ToolContext) -> Json:
    try:
        if tool.before:
            tool.before(ctx, **arguments)
        result = execution.run(tool, arguments, ctx)
    except ToolError as error:
        if error.error_type in FAULTS:
            _count_fault(tool)
        raise
    except Exception as error:
        if faults.is_passing(error):
            raise
        log.exception("tool_crashed", tool=tool.name)
        _count_fault(tool)
        raise ToolError(ErrorType.TOOL_FAILURE, "The tool failed. Try once more, then hand off.") from None
    breakers.succeeded(tool.name)
    return result


def _count_fault(tool: Tool) -> None:
    if not tool.essential:
        breakers.failed(tool.name, threshold=BREAKER_THRESHOLD)

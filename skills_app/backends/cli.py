"""`claude -p` on a developer's subscription. Customer text must reach it as text and nothing else."""

import contextlib
import functools
import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

import structlog
from django.conf import settings

from skills_app import registry
from skills_app.backends import mcp_relay, mcp_server
from skills_app.backends.base import Budget, ModelFailure, Prompt, Result
from skills_app.tools import Json, ToolContext
from skills_app.waiting import in_thread, release_connection

OLDEST_VERSION = (2, 1, 248)  # older ones ignore `client_composed` and would expand @path
# No API key, which would override the subscription, and none of the product's secrets.
INHERITED = ("PATH", "HOME", "USER", "LOGNAME", "LANG", "TMPDIR", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN")
SWITCHES = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
    "ENABLE_TOOL_SEARCH": "false",
}
log = structlog.get_logger()


class Cli:
    def run(self, prompt: Prompt, ctx: ToolContext, budget: Budget) -> Result:
        release_connection()
        if budget.iterations <= 0:
            return Result(failure=ModelFailure.CAP)
        if _version(settings.CLAUDE_CLI) < OLDEST_VERSION:
            log.error("cli_missing_or_too_old", needs=".".join(map(str, OLDEST_VERSION)))
            return Result(failure=ModelFailure.OUTAGE)
        with tempfile.TemporaryDirectory() as name, socket.socket(socket.AF_UNIX) as listener:
            folder = Path(name)
            listener.bind(str(folder / "mcp"))
            listener.listen()
            listener.settimeout(max(budget.seconds, 1))
            in_thread(lambda: _serve_tools(listener, ctx))
            with _running(folder, prompt, budget) as output:
                return _read(output, ctx, budget)


def _serve_tools(listener: socket.socket, ctx: ToolContext) -> None:
    """The program starts mcp_relay, which connects here. So the tools run in this process, with the turn's context."""
    relay, _address = listener.accept()
    mcp_server.serve(relay, ctx)


@contextlib.contextmanager
def _running(folder: Path, prompt: Prompt, budget: Budget) -> Iterator[Iterable[str]]:
    """Gives the program's lines of output. It is killed at the turn's deadline, or on leaving the block."""
    (folder / "empty").mkdir()  # to run in, so that it finds no project's files
    (folder / "system").write_text(f"{prompt.static}\n\n{prompt.dynamic}", encoding="utf-8")
    (folder / "input").write_text(json.dumps(_input_line(prompt)) + "\n")
    with (
        (folder / "input").open() as stdin,
        subprocess.Popen(
            _command(folder, budget),
            cwd=folder / "empty",
            env=_environment(),
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            start_new_session=True,
        ) as process,
    ):
        timer = threading.Timer(budget.seconds, _kill, [process.pid])
        timer.start()
        try:
            yield process.stdout or []
        finally:
            timer.cancel()
            _kill(process.pid)


def _command(folder: Path, budget: Budget) -> list[str]:
    relay = {"command": sys.executable, "args": ["-I", mcp_relay.__file__, str(folder / "mcp")]}
    effort = [] if settings.ANTHROPIC_EFFORT == "none" else ["--effort", settings.ANTHROPIC_EFFORT]
    return [
        settings.CLAUDE_CLI, "-p", "--tools=", "--setting-sources=",
        "--disable-slash-commands", "--no-session-persistence",
        "--permission-mode", "dontAsk", "--allowedTools", f"mcp__{mcp_server.NAME}__*",
        "--strict-mcp-config", "--mcp-config", json.dumps({"mcpServers": {mcp_server.NAME: relay}}),
        "--system-prompt-file", str(folder / "system"),
        "--input-format", "stream-json", "--output-format", "stream-json", "--verbose",
        "--max-turns", str(budget.iterations), "--model", settings.ANTHROPIC_MODEL, *effort,
    ]  # fmt: skip


def _environment() -> dict[str, str]:
    return {name: os.environ[name] for name in INHERITED if name in os.environ} | SWITCHES


def _input_line(prompt: Prompt) -> Json:
    """The CLI takes one user message, so the episode travels as a transcript inside it."""
    transcript = []
    files = []
    for message in prompt.messages:
        for block in message["content"]:
            if block["type"] == "text":
                transcript.append({"role": message["role"], "text": block["text"]})
            else:
                files.append(block)
    text = "Write the assistant's next message in this conversation:\n" + json.dumps(transcript, ensure_ascii=False)
    content = [*files, {"type": "text", "text": text}]
    return {
        "type": "user",
        "message": {"role": "user", "content": content},
        "session_id": "",
        "parent_tool_use_id": None,
        "client_composed": True,
    }


class _Loop:
    """The program's agent loop as its events show it. One response may come as several events with the same id."""

    def __init__(self) -> None:
        self.usage: dict[str, Json] = {}  # by response
        # Of the latest response.
        self.texts: list[str] = []
        self.calls = 0
        self.results = 0

    def add(self, message: Json) -> None:
        if "id" in message:
            if message["id"] not in self.usage:
                self.texts, self.calls, self.results = [], 0, 0
            self.usage[message["id"]] = message.get("usage") or {}
        blocks = [block for block in message.get("content", []) if isinstance(block, dict)]
        self.texts += [block["text"] for block in blocks if block["type"] == "text"]
        self.calls += sum(block["type"] == "tool_use" for block in blocks)
        self.results += sum(block["type"] == "tool_result" for block in blocks)

    def has_had_last_word(self, ctx: ToolContext) -> bool:
        latest = ctx.calls[-self.calls :]
        all_answered = 0 < self.calls == self.results == len(latest)
        return all_answered and all(outcome.had_last_word for outcome in latest)


def _read(lines: Iterable[str], ctx: ToolContext, budget: Budget) -> Result:
    """A reply counts only if the program first said that it has our tools and no others."""
    declared = {f"mcp__{mcp_server.NAME}__{name}" for name in registry.tools(ctx)}
    verified = False
    loop = _Loop()
    for line in lines:
        try:
            event = dict(json.loads(line))
        except (ValueError, TypeError):
            continue
        if (event.get("type"), event.get("subtype")) == ("system", "init"):
            listed = set(event.get("tools", []))
            if listed != declared:
                problem = "unexpected_tools_available" if listed - declared else "declared_tools_missing"
                log.error(problem, tools=sorted(listed ^ declared))
                return Result(failure=ModelFailure.REJECTED)
            verified = True
        elif verified and event.get("type") in ("assistant", "user"):
            loop.add(event.get("message") or {})
            if loop.has_had_last_word(ctx):  # the program would go on to another model call
                for usage in loop.usage.values():
                    budget.usage.count(usage)
                return Result(registry.storable("\n".join(loop.texts)).strip())
        elif event.get("type") == "result":
            budget.usage.count(event.get("usage") or {}, calls=event.get("num_turns") or 1)
            if event.get("subtype") == "error_max_turns":
                return Result(failure=ModelFailure.CAP)
            if event.get("stop_reason") == "refusal":
                return Result(failure=ModelFailure.REFUSAL)
            # A missing login comes back as the text of a "success".
            if verified and event.get("subtype") == "success" and not event.get("is_error"):
                return Result(registry.storable(event.get("result") or "").strip())
            log.error("cli_failed", subtype=event.get("subtype"), verified=verified)
            break
    return Result(failure=ModelFailure.OUTAGE)


@functools.cache
def _version(program: str) -> tuple[int, ...]:
    try:
        done = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=20, env=_environment())
    except (OSError, subprocess.TimeoutExpired):
        return ()
    match = re.search(r"(\d+)\.(\d+)\.(\d+)", done.stdout)
    return tuple(map(int, match.groups())) if match else ()


def _kill(group: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)

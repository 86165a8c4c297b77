import importlib
import threading
from datetime import timedelta

import pytest
import time_machine
from django.core.management import call_command
from django.utils import timezone

from conversations.models import Marker
from skills_app import breakers, registry, writes
from skills_app.models import Breaker
from skills_app.tools import Call
from tests.live import eventually

pytestmark = pytest.mark.usefixtures("shop")


TOOLS = '''
from django.db import connection
import threading
MEETING = threading.Barrier(3, timeout=120)
FREE, TIME_IS_UP = threading.Event(), threading.Event()

@skill_tool({"n": {"type": "integer", "minimum": 1}}, per_minute=3, global_per_minute=5)
def double(ctx, n):
    """Doubles."""
    return {"n": n * 2}

@skill_tool({"crash": {"type": "boolean"}})
def flaky(ctx, crash):
    """Crashes on request, after writing and staging."""
    Marker.put("flaky")
    ctx.stage(Staged("hello"))
    return {"n": 1 / (not crash)}

@skill_tool(timeout=0.2, writes=True)
def slow(ctx):
    """Writes after its time is up."""
    TIME_IS_UP.wait()
    Marker.put("late")
    return {}

@skill_tool(timeout=0.2)
def slow_query(ctx):
    """Waits inside Postgres."""
    Marker.put("late")
    connection.cursor().execute("SELECT pg_sleep(30)")
    return {}

@skill_tool(timeout=0.1)
def stuck(ctx):
    """Takes a connection and never gives it back."""
    Marker.objects.count()
    FREE.wait(600)
    return {}

@skill_tool({"name": {"type": "string"}}, writes=True)
def count(ctx, name):
    """Writes a row."""
    Marker.put(f"{name}{Marker.objects.count()}")
    return {"rows": Marker.objects.count()}

@skill_tool()
def meet(ctx):
    """Returns only if three run at once."""
    return {"place": MEETING.wait()}
'''


@pytest.fixture(autouse=True)
def tools(shop, add_skill):
    Marker.objects.all().delete()
    add_skill(tools=TOOLS)


def error_of(name, arguments, ctx):
    return registry.dispatch(name, arguments, ctx).result.get("error_type")


@pytest.mark.parametrize("arguments", [{}, {"n": "2"}, {"n": 0}, {"n": 1, "extra": 1}, [], None])
def test_arguments_are_checked_against_the_whole_schema(context, arguments):
    assert error_of("double", arguments, context()) == "bad_arguments"


def test_the_models_mistakes_trip_no_breaker(context):
    errors = {error_of(name, {"crash": "x"}, context()) for name in ["flaky", "nothing"] * 6}
    assert errors == {"bad_arguments", "unknown_tool"}
    assert not Breaker.objects.exists()


def test_a_busy_conversation_starves_nobody_until_the_global_limit(context):
    assert [error_of("double", {"n": 1}, context("busy")) for _ in range(9)] == [None] * 3 + ["rate_limited"] * 6
    assert [error_of("double", {"n": 1}, context("calm")) for _ in range(3)] == [None, None, "rate_limited"]
    with time_machine.travel(timezone.now() + timedelta(seconds=61)):
        assert error_of("double", {"n": 1}, context("busy")) is None


def test_a_crash_leaves_no_write_and_no_message(context):
    ctx = context()
    assert error_of("flaky", {"crash": True}, ctx) == "tool_failure"
    assert not Marker.objects.exists()
    assert ctx.effects.staged == []


def test_a_breaker_opens_for_its_tool_alone_and_closes_by_itself(context):
    assert [error_of("flaky", {"crash": True}, context()) for _ in range(6)] == ["tool_failure"] * 5 + ["circuit_open"]
    assert error_of("double", {"n": 1}, context()) is None
    with time_machine.travel(timezone.now() + timedelta(seconds=31)):
        assert error_of("flaky", {"crash": False}, context()) is None
    assert breakers.open_names() == []


def test_only_one_caller_tries_an_open_breaker():
    breakers.failed("x", threshold=1)
    with time_machine.travel(timezone.now() + timedelta(seconds=31)):
        assert [breakers.allows("x"), breakers.allows("x")] == [True, False]


def test_reset_breakers_closes_them_all():
    breakers.failed("model", threshold=1)
    call_command("reset_breakers")
    assert breakers.allows("model")


@pytest.mark.parametrize("tool", ["slow", "slow_query"])
def test_a_tool_that_timed_out_cannot_commit(context, tool):
    threads_before = set(threading.enumerate())
    assert error_of(tool, {}, context()) == "timeout"
    importlib.import_module("skill_extra").TIME_IS_UP.set()
    eventually(lambda: not any("(run)" in one.name for one in set(threading.enumerate()) - threads_before))
    assert not Marker.objects.exists()


def test_stuck_tools_do_not_use_up_the_connections(context):
    import skill_extra

    assert [error_of("stuck", {}, context()) for _ in range(5)] == ["timeout"] * 5
    assert error_of("count", {"name": "a"}, context()) is None
    skill_extra.FREE.set()


def test_an_identical_write_returns_its_first_result(context):
    results = [registry.dispatch("count", {"name": name}, context()).result["rows"] for name in "aab"]
    assert results == [1, 1, 2]
    writes.forget("one")
    assert registry.dispatch("count", {"name": "a"}, context()).result == {"rows": 3}


def test_reads_run_side_by_side_and_results_keep_their_order(context):
    outcomes = registry.dispatch_all([Call("meet"), Call("meet"), Call("double", {"n": 4}), Call("meet")], context())
    assert [outcome.is_error for outcome in outcomes] == [False] * 4
    assert outcomes[2].result == {"n": 8}


def test_a_nul_in_an_argument_is_not_the_tools_failure(context):
    assert error_of("count", {"name": "a\0\ud800"}, context()) is None

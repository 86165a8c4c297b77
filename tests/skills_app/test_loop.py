import io
from decimal import Decimal

import pytest
from django.core.management import call_command

from conversations.models import Ticket
from tests.fakes.claude import both, calls, fails, says
from tests.fakes.http import Response

pytestmark = pytest.mark.usefixtures("shop")


QUESTION = "Quería hacer una consulta"
OPTIONS = calls("show_options", text="¿Cuál?", options=[{"id": "a", "title": "A"}])


def reasons(customer):
    return list(customer.conversation.escalations.values_list("reason", flat=True))


def test_all_results_come_back_in_one_message(claude, customer):
    claude.will(both(calls("find_client"), calls("nothing"), calls("create_ticket", subject="x")), says("Listo."))
    assert customer.ask(QUESTION) == "Listo."
    assert [block.get("is_error", False) for block in claude.last.messages[-1]["content"]] == [False, True, False]


def test_the_cached_block_is_the_same_for_everybody(claude, customer, other):
    customer.ask(QUESTION, ProfileName="Kiosco Uno")
    other.ask("Otra cosa", ProfileName="Kiosco Dos")
    first, second = claude.seen
    assert (first.body["tools"], first.body["system"][0]) == (second.body["tools"], second.body["system"][0])
    assert first.body["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert "Kiosco Uno" in first.dynamic
    assert first.body["output_config"] == {"effort": "low"}


def test_each_call_of_a_loop_can_read_the_one_before_from_the_cache(claude, customer):
    claude.will(calls("find_client"), says("Listo."))
    customer.ask(QUESTION)
    assert [seen.body["cache_control"] for seen in claude.seen] == [{"type": "ephemeral"}] * 2


def test_a_call_with_the_last_word_ends_the_turn_and_the_text_beside_it_goes_first(claude, customer):
    claude.will(both(says("Abrimos a las **9**."), OPTIONS), says("De más."))
    customer.ask(QUESTION)
    assert (customer.texts, len(claude.seen)) == (["Abrimos a las *9*.\n¿Cuál?"], 1)


@pytest.mark.parametrize("other", [calls("find_client"), calls("escalate_to_human")], ids=["a read", "a failure"])
def test_the_model_is_asked_again_unless_every_call_had_the_last_word(claude, customer, other):
    claude.will(both(says("Pensando."), OPTIONS, other), says("Elegí."))
    customer.ask(QUESTION)
    assert customer.texts == ["Elegí.\n¿Cuál?"]


def test_text_beside_a_call_is_reviewed(claude, customer):
    claude.will(both(says("Sale $ 999."), OPTIONS), both(says("No sé el precio."), OPTIONS))
    customer.ask(QUESTION)
    assert customer.texts == ["No sé el precio.\n¿Cuál?"]


def test_a_turn_records_its_calls_tokens_and_cost(claude, customer):
    claude.will(calls("find_client"), says("Listo."))
    customer.ask(QUESTION)
    turn = customer.conversation.turns.get()
    assert (turn.route, turn.backend, [call["tool"] for call in turn.calls]) == (
        "agent",
        "messages_api",
        ["find_client"],
    )
    assert (turn.model_calls, turn.input_tokens, turn.output_tokens, turn.cache_read_tokens) == (2, 200, 40, 2000)
    assert turn.cost == Decimal("0.00125")  # 200 × 2 + 40 × 10 + 2000 × 0.10 per million, and 0.00025 for its check


@pytest.mark.parametrize(
    ("step", "requests", "reason"),
    [
        (says("", "refusal"), 1, "out_of_scope"),
        (says(""), 1, "no_progress"),
        (calls("find_client"), 8, "no_progress"),
        (says("Cortad", "max_tokens"), 2, "tool_failure"),
        (says("x", "schema_enforcement_failed"), 2, "tool_failure"),
        (says("x", "model_context_window_exceeded"), 1, "tool_failure"),
        (says("x", "something_new"), 1, "tool_failure"),
        (fails(400), 1, "tool_failure"),
        (fails(401), 1, "tool_failure"),
        (Response(b"<html>", headers={"Content-Type": "text/html"}), 3, "tool_failure"),
    ],
)
def test_a_failure_gives_one_fixed_reply_and_a_handoff(claude, customer, step, requests, reason):
    claude.will(step)
    customer.ask(QUESTION)
    (reply,) = customer.texts
    assert reply.startswith("Disculpa")
    assert f"#{Ticket.objects.get().ref}" in reply
    assert (len(claude.seen), reasons(customer)) == (requests, [reason])


@pytest.mark.parametrize("stop", ["max_tokens", "schema_enforcement_failed"])
def test_calls_in_a_broken_response_are_not_run(claude, customer, stop):
    claude.will(both(calls("create_ticket", subject="x"), stop=stop), says("Listo."))
    assert customer.ask(QUESTION) == "Listo."
    assert not Ticket.objects.exists()


def test_an_overloaded_answer_is_retried(claude, customer):
    claude.will(fails(529), says("Listo."))
    assert customer.ask(QUESTION) == "Listo."


def test_deferred_tools_with_a_search_and_a_pause(claude, customer, settings):
    settings.DEFER_TOOLS = True
    search = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "tool_search_tool_bm25", "input": {"query": "x"}}
    references = {
        "type": "tool_search_tool_search_result",
        "tool_references": [{"type": "tool_reference", "tool_name": "find_client"}],
    }
    found = {"type": "tool_search_tool_result", "tool_use_id": "srvtoolu_1", "content": references}
    claude.will(
        {"content": [search], "stop_reason": "pause_turn"},
        both({"content": [found]}, calls("find_client")),
        says("Listo."),
    )
    assert customer.ask(QUESTION) == "Listo."
    assert claude.seen[1].messages[-1]["content"][-1] == search
    assert found in claude.last.messages[-2]["content"]
    loaded = [tool["name"] for tool in claude.last.body["tools"] if not tool.get("defer_loading")]
    assert loaded == ["tool_search_tool_bm25", "load_skill_guide", "escalate_to_human", "opt_out", "stop_offers"]


def test_measure_tokens_without_a_key_prints_bytes(settings, claude):
    settings.ANTHROPIC_API_KEY, out = "", io.StringIO()
    call_command("measure_tokens", stdout=out)
    sizes = [int(line.split()[-2]) for line in out.getvalue().splitlines() if line.endswith(" bytes")]
    assert "bytes, not tokens" in out.getvalue()
    assert sizes[0] > sizes[1] > sizes[3]
    assert claude.seen == []


def test_measure_tokens_warns_when_nothing_was_cached(claude):
    claude.will(says("x"), says("x"), says("x"), {**says("x"), "usage": {"cache_read_input_tokens": 0}})
    call_command("measure_tokens", stdout=(out := io.StringIO()))
    assert out.getvalue().count("1100 input tokens") == 3
    assert out.getvalue().count("too short") == 1

import io
import time
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command

from conversations.models import Business, Conversation
from conversations.monitoring import spending
from skills_app import breakers
from skills_app.backends import base, model_calls
from skills_app.costs import Usage
from tests.customers import Customer, work
from tests.fakes.claude import both, calls, fails, says

pytestmark = pytest.mark.usefixtures("shop")
NO_CREDIT = fails(400, message="Your credit balance is too low")


def rate_limit(seconds):
    return fails(429, **{"retry-after": str(seconds)})


def handed_off():
    return Conversation.objects.with_staff().count()


@pytest.mark.parametrize("refusal", [NO_CREDIT, fails(429, "enforced_spend_limit_reached", "Too low")])
def test_an_account_with_no_money_is_an_outage_with_the_apis_own_words(twilio, claude, alerts, refusal):
    claude.will(refusal)
    replies = [Customer(twilio).ask("Una consulta") for _ in range(5)]
    assert (["sin IA" in reply for reply in replies], len(claude.seen)) == ([False, False, True, True, True], 3)
    [alert] = [request.json for request in alerts.requests if request.json["title"] == "Claude no responde"]
    assert "oo low" in alert["message"]


def test_one_chat_that_keeps_failing_is_no_outage(customer, other, claude):
    claude.will(fails(500, **{"retry-after": "900"}))
    for _ in range(4):
        customer.ask("Una consulta")
    claude.will(says("Bien."))
    assert (other.ask("Una consulta"), breakers.open_names()) == ("Bien.", [])


def test_doctor_makes_a_real_request_with_the_tools(claude):
    claude.will(NO_CREDIT)
    with pytest.raises(CommandError):
        call_command("doctor", stdout=(report := io.StringIO()))
    assert "400 Your credit balance is too low" in report.getvalue()
    assert "create_order" in [tool["name"] for tool in claude.last.body["tools"]]


def test_a_rate_limit_is_waited_out_however_many_times(customer, claude):
    claude.will(*[rate_limit(0)] * 3, says("Bien."))
    assert (customer.ask("Una consulta"), handed_off()) == ("Bien.", 0)


def test_a_long_pause_is_shared_and_the_menu_answers_meanwhile(twilio, claude, alerts, time_machine):
    claude.will(rate_limit(900), says("Bien."))
    assert all("sin IA" in Customer(twilio).ask("Una consulta") for _ in range(4))
    assert (len(claude.seen), handed_off(), len(alerts.requests), breakers.open_names()) == (1, 0, 1, [])
    time_machine.move_to(time.time() + model_calls.LONGEST_PAUSE.seconds + 1)
    assert Customer(twilio).ask("Una consulta") == "Bien."


def test_a_turn_whose_time_went_in_waiting_calls_nobody(customer, claude, monkeypatch):
    def use_up_the_time(_request):
        monkeypatch.setattr(base.Budget, "seconds", 0.5)
        return calls("find_client")

    claude.will(rate_limit(0), use_up_the_time)
    assert ("sin IA" in customer.ask("Una consulta"), handed_off()) == (True, 0)


def test_the_menu_adds_nothing_to_a_summary_that_is_already_staged(yerba, customer, claude):
    quote = calls("quote_order", items=[{"sku": "Y-1", "quantity": 3}], delivery="pickup")
    claude.will(both(quote, calls("find_client")), rate_limit(900))
    customer.ask("Tres de yerba, retiro")
    assert [text[:11] for text in customer.texts] == ["*Cotización"]


@pytest.mark.parametrize(
    ("model", "cost"),
    [
        ("claude-sonnet-5-6", "0.121"),
        ("claude-sonnet-5", "0.122"),
        ("claude-opus-5", "0.305"),
        ("claude-opus-5-5", "0.242"),
        ("claude-haiku-4-5-20251001", "0.061"),
        ("claude-opus-5-6", "0.242"),
        ("claude-fable-5-2", "0.488"),
        ("claude-sonnet-5-9", "0.61"),
    ],
)
def test_a_model_has_its_own_price_or_the_dearest(model, cost):
    assert Usage(1, input_tokens=10_000, output_tokens=10_000, cache_read_tokens=10_000).cost(model) == Decimal(cost)


def test_a_long_prompt_costs_more_on_haiku():
    assert Usage(1, input_tokens=200_000).cost("claude-haiku-5-5") == Decimal("0.1")


def test_starting_the_simulator_again_keeps_what_it_spent_until_midnight(owner, time_machine):
    owner.post("/admin/simulator/chat/", {"text": "Una consulta"})
    work()
    spent = spending.today(Business.current()).model
    owner.post("/admin/simulator/")
    assert spending.today(Business.current()).model == spent > 0
    time_machine.move_to(time.time() + 24 * 3600)
    assert spending.today(Business.current()).model == 0

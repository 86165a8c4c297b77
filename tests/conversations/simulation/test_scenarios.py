import io

import pytest
from django.core.management import call_command
from django.db import connection
from model_bakery import baker

from commerce.models import Order, Product
from conversations.models import Client, Job, Scenario, Ticket
from conversations.simulation import scenarios
from conversations.workers import jobs
from skills_app import guides, loader
from skills_app.models import Guide
from tests.fakes.claude import calls, says
from tests.forms import change

pytestmark = pytest.mark.usefixtures("shop")


def run(repeats=1):
    return scenarios.run(list(Scenario.objects.all()), repeats=repeats, progress=lambda _: None)


def test_a_run_leaves_nothing_and_reaches_nobody(demo, claude, twilio, alerts):
    Scenario.objects.exclude(name="Dice que ya pagó").delete()
    before = Client.objects.count(), Ticket.objects.count(), list(Product.objects.order_by("pk").values_list("stock"))
    claude.will(calls("quote_order", items=[{"sku": "GOL-210", "quantity": 2}], delivery="pickup"))
    report = run()
    assert report["rows"][0]["variants"] == [{"passes": 1, "misses": []}]
    assert "stand-in" in report["caveat"] or "simulado" in report["caveat"]
    assert (
        Client.objects.count(),
        Ticket.objects.count(),
        list(Product.objects.order_by("pk").values_list("stock")),
    ) == before
    assert (Order.objects.count(), twilio.records, alerts.requests) == (0, [], [])


def test_the_draft_is_compared_with_the_published_guide(claude, agent):
    baker.make(Scenario, messages="Una consulta", text_present="CORTESÍA | otra", escalation="none")
    baker.make(Scenario, messages="Otra", tools_called="find_client", text_absent="cortesia")
    guides.sync_from_disk()
    guides.save_draft(
        Guide.objects.get(name="menus"), text="---\nname: menus\ndescription: Be polite.\n---\nx", user=agent
    )
    claude.will(lambda request: says("Con cortesia." if "Be polite" in request.static else "Ya."))
    report = run(repeats=2)
    assert [(t["variant"], t["passes"], t["always_passed"], t["model_calls"]) for t in report["totals"]] == [
        ("published", 0, 0, 4),
        ("draft", 2, 1, 4),
    ]
    assert report["rows"][1]["variants"][1]["misses"] == ["Did not call find_client.", "Said “cortesia”."]


def test_a_conversation_becomes_a_scenario_that_runs_in_the_background(customer, claude, owner):
    claude.will(lambda request: says("Listo.") if request.results else calls("find_client"))
    customer.ask("¿Qué datos\ntienen?")
    owner.post(f"/admin/conversations/scenario/from/{customer.conversation.pk}/")
    assert (Scenario.objects.get().messages, Scenario.objects.get().tools_called) == (
        "¿Qué datos tienen?",
        "find_client",
    )
    page = owner.post("/admin/conversations/scenario/runs/", {"repeats": "2"}).url
    jobs.work("scenarios")
    assert ("2 / 2" in owner.get(page).text, Job.objects.get().percent) == (True, 100)


def test_the_shipped_scenarios_name_real_tools_and_run_without_a_model(demo, settings):
    named = {tool for s in Scenario.objects.all() for tool in f"{s.tools_called} {s.tools_not_called}".split()}
    assert named <= {tool.name for skill in loader.installed().skills.values() for tool in skill.tools}
    assert Scenario.objects.count() >= 25
    settings.AGENT_BACKEND = "menu"
    call_command("run_scenarios", "-k", "1", stdout=(out := io.StringIO()))
    assert "1/1  Exige una persona" in out.getvalue()
    assert "say nothing about the agent's quality" in out.getvalue()


def misses(**expected):
    Scenario.objects.all().delete()
    baker.make(Scenario, **expected)
    return run()["rows"][0]["variants"][0]["misses"]


def test_a_mistyped_or_comma_separated_forbidden_tool_cannot_pass(claude, owner):
    claude.will(lambda request: says("Listo.") if request.results else calls("find_client"))
    assert misses(messages="Mis datos", tools_not_called="create_order, find_client") == ["Called find_client."]
    assert misses(messages="Mis datos", tools_not_called="find_clients") == [
        "There is no tool called find_clients. Correct the scenario."
    ]
    form = change(owner, Scenario.objects.get())
    assert "There is no tool called find_clients" in form.save()
    form.save(tools_not_called=["find_client", "create_order"])
    assert Scenario.objects.get().tools_not_called == "find_client\ncreate_order"


@pytest.mark.parametrize(
    ("tap", "expected", "missed"),
    [
        ("toca: confirmar", {"order_total": "3703.50", "most_model_calls": 1}, []),
        ("tap: Confirmar", {"order_total": 3700}, ["The order's total: expected $ 3.700, got $ 3.703,50."]),
        ("tap: Confirmar", {"order": "none"}, ["Orders: expected 0, got 1."]),
        ("tap: Confirmar", {"most_model_calls": 0}, ["Model calls: expected at most 0, got 1."]),
        ("", {"order": "placed"}, ["Orders: expected 1, got 0."]),
        ("tap: Comprar", {"order": "none"}, ["There was no button “Comprar” to tap."]),
    ],
)
def test_taps_and_expectations_on_the_outcome(yerba, claude, tap, expected, missed):
    claude.will(calls("quote_order", items=[{"sku": "Y-1", "quantity": 3}], delivery="pickup"))
    assert misses(messages=f"Quiero yerba\n{tap}", **expected) == missed


def test_a_tap_in_a_real_chat_is_saved_as_a_tap(order):
    assert scenarios.from_conversation(order.conversation).messages == "Quiero yerba\ntap: Confirmar"


def test_the_model_judges_plain_words_and_silence_is_no_pass(claude):
    claude.will(says("Llega mañana."), says("1 YES: Saluda.\n**2. NO**: Promete una fecha."))
    assert misses(
        messages="¿Cuándo llega?", judged="Es amable.\nNo promete fechas.\nEs breve.", most_model_calls=1
    ) == [
        "Model-judged, not met: No promete fechas.",
        "The model could not judge this: Es breve.",
    ]
    assert ("Llega mañana." in claude.last.chat, "No promete fechas." in claude.last.static) == (True, True)


def test_a_result_shows_the_chat_in_the_readers_language_whoever_ran_it(claude, owner):
    scenario = baker.make(Scenario, messages="Mis datos", escalation="angry_customer")
    claude.will(lambda request: says("Sos <b>Ana</b>.") if request.results else calls("find_client"))
    results = owner.post("/admin/conversations/scenario/runs/", {"repeats": "2"}).url
    jobs.work("scenarios")
    page = owner.get(f"{results}0/", headers={"Accept-Language": "es"}).text
    assert [page.count(text) for text in ("find_client", "y fue «Sin derivación»", "Ana")] == [2, 2, 2]
    assert (f"/scenario/{scenario.pk}/change/" in page, "<b>Ana" in page, "stand-in" in page) == (True, False, False)


def test_the_shipped_scenarios_of_weights_offers_and_changes_pass_when_the_model_does_its_part(demo, claude):
    cheese, soda, sweets = ({"sku": sku} for sku in ("QUE-510", "BEB-320", "GOL-210"))
    two_boxes = sweets | {"quantity": 2}

    def quotes(request):
        last = str(request.messages[-1])
        if "Agregale" in last:
            items = [two_boxes, cheese | {"quantity": 1}]
            return calls("quote_order", items=items, delivery="pickup", amends=Order.objects.latest("ref").ref)
        wanted = {"medio kilo": cheese | {"quantity": 0.5}, "6 packs": soda | {"quantity": 6}, "2 cajas": two_boxes}
        return calls("quote_order", items=[item for words, item in wanted.items() if words in last], delivery="pickup")

    claude.will(lambda request: (quotes(request), connection.close())[0])
    for name in ("Medio kilo", "Oferta 6x5", "Agrega algo al pedido"):
        assert scenarios.play(Scenario.objects.get(name=name), drafts=False).misses == [], name

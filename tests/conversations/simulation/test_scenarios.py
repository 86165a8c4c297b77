import io

import pytest
from django.core.management import call_command
from model_bakery import baker

from commerce.models import Order, Product
from conversations.models import Client, Job, Scenario, Ticket
from conversations.simulation import scenarios
from conversations.workers import jobs
from skills_app import guides, loader
from skills_app.models import Guide
from tests.fakes.claude import calls, says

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

import io

import pytest
from django.core.management import CommandError, call_command

from commerce.models import DeliveryOption, Product
from config.backoffice import checklist
from config.demo import sample_data
from conversations.models import Business, Client, Conversation, FixedReply, Marker
from conversations.sending import watching
from knowledge.models import Document
from skills_app.models import Guide
from tests.fakes.http import Response

pytestmark = pytest.mark.usefixtures("shop")


def doctor():
    out = io.StringIO()
    try:
        call_command("doctor", stdout=out)
    except CommandError:
        out.write("failed")
    return out.getvalue()


def test_health_needs_a_worker_and_shows_details_only_to_staff(client, owner, customer):
    customer.send("Una consulta")
    assert (client.get("/health").status_code, client.get("/health").json()) == (
        503,
        {"ok": False, "fault": "no_worker"},
    )
    Marker.put("heartbeat")
    assert client.get("/health").json() == {"ok": True}
    assert owner.get("/health").json()["oldest_unanswered_seconds"] >= 0


def test_doctor_passes_a_sound_setup_and_prints_the_webhook(settings, alerts):
    settings.HTTPS, settings.PUBLIC_BASE_URL = True, "https://shop.example"
    settings.SILENCED_SYSTEM_CHECKS = ["async.E001"]  # the browser tests' doing
    Marker.put("heartbeat")
    report = doctor()
    assert "FAIL" not in report
    assert "https://shop.example/webhook/whatsapp#rc=3&rp=ct,rt,5xx&rt=4000" in report
    assert len(alerts.requests) == 1


@pytest.mark.parametrize(
    ("setting", "value", "finding"),
    [
        ("TWILIO_AUTH_TOKEN", "wrong", "It refused TWILIO_ACCOUNT_SID"),
        ("TWILIO_WHATSAPP_FROM", "whatsapp:+14155550199", "not a WhatsApp sender"),
        ("ANTHROPIC_MODEL", "claude-old", "There is no model claude-old"),
        ("ANTHROPIC_API_KEY", "wrong", "Check ANTHROPIC_API_KEY"),
        ("HANDOFF_NOTIFY_URLS", "nonsense://secret", "URL 1 (nonsense) is not one"),
    ],
)
def test_doctor_names_what_is_wrong(settings, alerts, setting, value, finding):
    alerts.responses = [Response(b"", 500)]
    setattr(settings, setting, value)
    report = doctor()
    assert all(text in report for text in (finding, "No worker has reported", "failed"))


def test_the_checklist_shows_until_everything_is_done(owner, customer, settings, yerba):
    DeliveryOption.objects.all().delete()
    to_do = [step.title for step in checklist.steps() if not step.done]
    assert to_do == ["Documents", "Delivery", "WhatsApp", "Voice notes"]
    assert "Before your first customer" in owner.get("/admin/").text
    customer.ask("Una consulta")
    Guide.objects.filter(name="orders").update(enabled=False)
    Document.objects.create(name="a", title="a", body="a")
    settings.TRANSCRIPTION_URL = "https://voz.example/audio/transcriptions"
    assert "Before your first customer" not in owner.get("/admin/").text


def test_a_trial_account_is_named_until_it_is_upgraded(twilio, customer, owner):
    customer.ask("Una consulta")
    twilio.account_type = "Trial"
    watching.probe_channel()
    assert "FAIL Twilio     This is a trial account" in doctor()
    assert "This is a trial account" in owner.get("/admin/").text
    twilio.account_type = "Full"
    watching.probe_channel()
    assert "trial" not in owner.get("/admin/").text + doctor()


def test_removing_the_sample_keeps_what_staff_edited_and_it_never_returns(demo, owner):
    document = Document.objects.first()
    owner.post(f"/admin/knowledge/document/{document.pk}/change/", {"title": "Mío", "name": "mio.md", "body": "x"})
    owner.post("/admin/sample/remove/")
    assert (Conversation.objects.count(), Product.objects.exists()) == (0, True)
    owner.post("/admin/sample/remove/", {"everything": "1"})
    assert not sample_data.load_once()
    assert [model.objects.count() for model in (Document, Product, FixedReply, Client)] == [1, 0, 0, 0]
    assert Business.current().currency == "ARS"


def test_another_business_replaces_the_sample_with_no_code(demo, tmp_path, customer, claude):
    (tmp_path / "business.yaml").write_text("business: {name: Spoke & Chain, language: en, colour: red}")
    with pytest.raises(CommandError, match="colour"):
        call_command("load_business", tmp_path)
    assert Product.objects.exists()
    (tmp_path / "business.yaml").write_text("business: {name: Spoke & Chain, language: en}")
    call_command("load_business", tmp_path)
    assert "I'm the assistant at Spoke & Chain" in customer.ask("hello")
    customer.ask("Do you fix brakes?")
    assert not any(word in claude.last.everything for word in ("Ceibo", "Argentin", "mayorista", "pickup"))

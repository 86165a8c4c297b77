import io
import json
import time
from datetime import timedelta
from unittest import mock

import pytest
from django.core.management import call_command
from django.db import OperationalError
from django.test import Client as Browser
from django.utils import timezone

from conversations import channels
from conversations.models import Attachment, Client, Consent, Conversation, Draft, Message, Refusal
from conversations.receiving import inbound
from conversations.transitions import consents
from tests.customers import later, work
from tests.fakes import meta as fake
from tests.fakes.claude import says
from tests.fakes.http import Response, Sink
from tests.on_meta import MetaCustomer, post

ASK = "¿Reparten en Morón?"
GIF = b"GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x01D\x00;"


def ago(**how_long):
    return str(int((timezone.now() - timedelta(**how_long)).timestamp()))


def edit(sid, text):
    return {"type": "edit", "edit": {"original_message_id": sid, "message": {"type": "text", "text": {"body": text}}}}


def revoke(sid):
    return {"type": "revoke", "revoke": {"original_message_id": sid}}


def prefers(customer, value, **fields):
    preference = {"wa_id": customer.address[10:], "category": "marketing_messages", "value": value}
    assert (
        post(
            fake.change("user_preferences", user_preferences=[{"timestamp": int(time.time()), **preference, **fields}])
        )
        == 200
    )


@pytest.mark.parametrize(
    ("mode", "token", "status"),
    [("subscribe", fake.VERIFY, 200), ("subscribe", "ñandú", 403), ("other", fake.VERIFY, 403)],
)
def test_the_challenge_is_answered_as_plain_text_for_our_token(mode, token, status):
    query = {"hub.mode": mode, "hub.verify_token": token, "hub.challenge": "<b>8417"}
    answer = Browser().get("/webhook/meta", query)
    assert answer.status_code == status
    assert (answer.content == b"<b>8417" and answer["Content-Type"] == "text/plain") == (status == 200)


def test_with_meta_unset_an_empty_token_or_secret_opens_nothing(settings, customer):
    settings.META_VERIFY_TOKEN = settings.META_APP_SECRET = ""
    assert Browser().get("/webhook/meta", {"hub.mode": "subscribe", "hub.verify_token": ""}).status_code == 403
    assert post(customer.change(ASK), secret="") == 403


def test_a_wrong_signature_is_refused_and_explained_until_a_message_comes(customer):
    assert post(customer.change(ASK), secret=fake.TOKEN) == 403
    assert not Message.objects.exists()
    assert "clave secreta de la app" in channels.live().webhook_problem()
    customer.send(ASK)
    assert channels.live().webhook_problem() == ""


def test_a_large_batch_is_stored_once_and_in_order_before_the_answer(meta, customer):
    crowd = [MetaCustomer(meta).change("x" * 4000) for _ in range(100)]
    swapped = [
        customer.change("segundo", timestamp=ago(seconds=2)),
        customer.change("primero", timestamp=ago(seconds=4)),
    ]
    body = fake.batch(*crowd, *swapped)
    assert len(body) > 256 * 1024
    assert [post(body=body) for _ in range(2)] == [200, 200]
    assert Message.objects.count() == 102
    assert [message.text for message in customer.theirs] == ["primero", "segundo"]
    assert post(body=body + b" " * 3 * 1024 * 1024) == 413


def test_each_of_an_updates_senders_gets_their_own_name(customer, other):
    first, second = customer.change("Hola", name="Rosa")["value"], other.change("Hola", name="Beto")["value"]
    both = fake.change(contacts=second["contacts"] + first["contacts"], messages=first["messages"] + second["messages"])
    assert post(both) == 200
    assert [who.conversation.client.profile_name for who in (customer, other)] == ["Rosa", "Beto"]


def test_what_we_do_not_know_is_acknowledged_and_the_rest_is_stored(customer, other):
    for_another_number = other.change(ASK)
    for_another_number["value"]["metadata"]["phone_number_id"] = "555"
    odd = [
        for_another_number,
        other.change(ASK, group_id="grupo"),
        other.change(type="request_welcome"),
        other.change(type="reaction", reaction={"message_id": "wamid.1"}),
        fake.change("calls", calls=[{"id": "wacid.1"}]),
        fake.change(messages=[None, 7, {"id": "wamid.nobody"}], statuses=[{"id": "wamid.2", "status": "warning"}, "x"]),
        {"field": "account_update", "value": {"event": "VERIFIED_ACCOUNT"}},
        {"field": "messages", "value": []},
        "nonsense",
    ]
    assert post(*odd, customer.change(ASK)) == 200
    assert post(body=json.dumps({"object": "page", "entry": [{"changes": [other.change(ASK)]}]}).encode()) == 200
    assert [message.text for message in Message.objects.all()] == [ASK]
    assert Client.objects.count() == 1
    assert [post(body=body) for body in (b"not json", b"[]", b"\xff")] == [400] * 3


def test_updates_for_another_number_are_named_until_ours_has_a_message(customer):
    assert post(fake.change(number="555", messages=[])) == 200
    assert "identificador de número 555" in channels.live().webhook_problem()
    customer.send(ASK)
    assert channels.live().webhook_problem() == ""


@pytest.mark.parametrize(("error", "stored_at_first"), [(OperationalError(), 0), (ValueError(), 1)])
def test_a_batch_that_was_not_all_stored_is_refused_so_that_it_comes_again(customer, other, error, stored_at_first):
    batch = [customer.change(ASK), other.change(ASK)]
    really_receive = inbound.receive

    def fail_for_the_first(message):
        if message.address == customer.address:
            raise error
        really_receive(message)

    with mock.patch.object(inbound, "receive", fail_for_the_first):
        assert post(*batch) >= 500
    assert Message.objects.count() == stored_at_first
    assert post(*batch) == 200
    assert Message.objects.count() == 2


CARD = {"name": {"formatted_name": "Flete Sur"}, "phones": [{"phone": "+54 11 4444-0000"}], "org": {"company": "FS"}}
CART = {"text": "Para hoy", "product_items": [{"product_retailer_id": "Y-1", "quantity": 2, "item_price": 1}]}
AD = {"headline": "2x1", "source_url": "https://fb.me/1"}
PIN = {"latitude": -34.6, "longitude": -58.4, "name": "Obelisco"}


@pytest.mark.parametrize(
    ("content", "kind", "text", "details"),
    [
        ({"type": "text", "text": {"body": "Ho\0la \ud83d"}}, "text", "Hola", {}),
        ({"context": {"frequently_forwarded": True}, "referral": None}, "text", ASK, {"forwarded": True}),
        ({"referral": AD}, "text", ASK, {"ad": {"headline": "2x1", "body": "", "url": "https://fb.me/1"}}),
        (
            {"type": "button", "button": {"payload": "b0", "text": "Me interesa"}},
            "button",
            "Me interesa",
            {"tapped": "b0"},
        ),
        (
            {"type": "interactive", "interactive": {"list_reply": {"id": "a", "title": "Oliva"}}},
            "button",
            "Oliva",
            {"tapped": "a"},
        ),
        ({"type": "interactive"}, "unsupported", "", {}),
        (
            {"type": "location", "location": PIN},
            "location",
            "",
            {"location": {"coordinates": "-34.6,-58.4", "place": "Obelisco"}},
        ),
        ({"type": "contacts", "contacts": [CARD]}, "contact", "", {"contact": "Flete Sur, +54 11 4444-0000, FS"}),
        (
            {"type": "reaction", "reaction": {"message_id": "wamid.1", "emoji": "👍"}},
            "reaction",
            "👍",
            {"replied_to": "wamid.1"},
        ),
        ({"type": "order", "order": CART}, "text", "Para hoy\n2 x Y-1", {}),
        ({"type": "sticker", "sticker": {"id": "1", "mime_type": "image/webp"}}, "sticker", "", {}),
        ({"type": "video", "video": {"id": "1", "mime_type": "video/mp4", "caption": "Mirá"}}, "media", "Mirá", {}),
        ({"type": "unsupported", "errors": [{"code": 131051}]}, "unsupported", "", {}),
        ({"type": "hologram", "hologram": {}}, "unsupported", "", {}),
        ({"type": "location", "location": "aquí"}, "unsupported", "", {}),
    ],
)
def test_each_type_is_read(customer, content, kind, text, details):
    customer.send(ASK, **content)
    (message,) = customer.theirs
    assert (message.kind, message.text) == (kind, text)
    assert message.details == {**details, "form": {"phone_number_id": fake.NUMBER}}


def test_a_sender_with_no_number_is_answered_by_user_id_and_keeps_their_chat_once_it_shows(meta):
    hidden = MetaCustomer(meta, "whatsapp:AR.7700112233445566")
    assert hidden.ask(ASK)
    assert hidden.received[0].form["recipient"] == "AR.7700112233445566"
    shown = MetaCustomer(meta, "whatsapp:+5491155550199")
    assert shown.ask(ASK, from_user_id="AR.7700112233445566")
    assert Conversation.objects.count() == 1


def test_a_file_is_fetched_from_a_fresh_address_however_late(meta, customer, claude):
    customer.send(type="document", document=meta.add_file(b"%PDF-1.4", "application/pdf") | {"filename": "pago.pdf"})
    customer.send(type="image", image=meta.add_file(GIF, "image/gif"))
    with later(minutes=10):
        work()
    assert [(file.name, file.file.read()) for file in Attachment.objects.all()] == [
        ("pago.pdf", b"%PDF-1.4"),
        ("", GIF),
    ]
    assert '"image"' in json.dumps(claude.last.messages)


def test_our_token_does_not_go_to_a_file_on_another_host(meta, customer):
    elsewhere = Sink()
    customer.send(type="image", image={"id": "77", "mime_type": "image/gif"})
    meta.answers_all = Response({"url": f"{elsewhere.url}/file"})
    channels.live().download("meta:77", most_bytes=100)
    assert "Authorization" not in elsewhere.requests[0].headers


def test_a_file_that_meta_no_longer_has_leaves_its_message_answered(customer):
    assert customer.ask(type="audio", audio={"id": "404", "mime_type": "audio/ogg; codecs=opus"})
    assert list(Attachment.objects.values_list("status", "content_type")) == [("failed", "audio/ogg")]


def test_a_late_message_is_answered_within_its_own_24_hours_and_goes_to_staff_after_them(customer, other):
    assert customer.ask(ASK, timestamp=ago(hours=23))
    assert timezone.now() - customer.conversation.last_inbound_at > timedelta(hours=23)
    assert other.ask(ASK, timestamp=ago(days=6)) == ""
    assert other.conversation.state == "waiting"


def test_a_late_opt_in_does_not_undo_a_newer_opt_out(customer):
    customer.send("BAJA")
    customer.send("ALTA", timestamp=ago(hours=1))
    assert customer.conversation.opted_out


def test_a_message_that_comes_again_after_its_client_was_erased_stays_erased(customer):
    change = customer.change(ASK)
    post(change)
    work()
    call_command("erase_client", customer.address[9:], "--yes", stdout=io.StringIO())
    assert post(change) == 200
    assert not Client.objects.exists()


def test_an_edit_replaces_a_message_that_has_no_answer_yet(customer, claude):
    sid = customer.send("Quiero 2 kilos")
    customer.ask(**edit(sid, "Quiero 3 kilos"))
    assert len(customer.received) == 1
    assert [message.turn_id is not None for message in customer.theirs] == [False, True]
    assert "this text replaces it]\\nQuiero 3 kilos" in json.dumps(claude.last.messages)


def test_an_edit_of_an_answered_message_is_answered_and_staff_see_both(customer, agent, signed_in):
    sid = customer.send("Quiero 2 kilos")
    work()
    assert customer.ask(**edit(sid, "Quiero 3 kilos"))
    page = signed_in(agent).get(f"/admin/inbox/{customer.conversation.pk}/").text
    assert "The customer edited this later" in page
    assert "Edited message" in page


def test_a_deleted_message_is_not_answered_or_shown_to_the_model(customer, claude):
    sid = customer.send("Mi clave es girasol")
    customer.send(**edit(sid, "Mi clave es oliva"))
    assert customer.ask(**revoke(sid)) == ""
    assert customer.ask(ASK)
    assert "Mi clave" not in json.dumps(claude.last.body)
    assert [message.info.was_deleted for message in customer.theirs] == [True, True, False]


def test_a_message_that_is_deleted_while_the_model_reads_it_gets_no_answer(customer, claude):
    sid = customer.send(ASK)

    def delete_it(_request):
        customer.send(**revoke(sid))
        return says("Sí, repartimos.")

    claude.will(delete_it)
    work()
    assert customer.received == []
    assert customer.conversation.ready_at is None


def test_the_draft_for_a_deleted_message_cannot_be_sent(customer, business):
    business(reply_mode="approve")
    sid = customer.send(ASK)
    work()
    assert Draft.objects.pending().count() == 1
    customer.ask(**revoke(sid))
    assert not Draft.objects.pending().exists()


def test_a_deletion_holds_if_it_comes_first_and_never_touches_somebody_elses_message(customer, other):
    customer.send(**revoke("wamid.late"))
    assert customer.ask(ASK, id="wamid.late") == ""
    sid = customer.send(ASK)
    other.send("Hola")
    other.send(**revoke(sid))
    assert not customer.theirs[0].info.was_deleted


def changed_number(customer, new, **system):
    return customer.change(type="system", system={"type": "user_changed_number", "wa_id": new.address[10:], **system})


def test_a_changed_number_keeps_the_chat_and_the_old_one_is_free_for_a_stranger(customer, other, staff):
    customer.ask(ASK)
    chat = customer.conversation
    announcement = changed_number(customer, other)
    assert post(announcement) == 200
    staff("post", f"conversations/{chat.pk}/reply/", {"text": "Te escribo al nuevo"})
    assert other.texts == ["Te escribo al nuevo"]
    assert other.address[9:] in chat.messages.get(direction="note", author="system").text

    customer.send("Hola, soy otra persona")
    assert post(announcement) == 200  # Meta repeats it
    assert (other.conversation.pk, customer.conversation.pk != chat.pk) == (chat.pk, True)


def test_a_changed_number_that_has_already_written_is_merged(customer, other):
    customer.ask(ASK)
    other.ask("Soy yo, con otro número")
    assert post(changed_number(customer, other)) == 200
    assert len(other.theirs) == 2
    assert list(Client.objects.values_list("phone", flat=True)) == [other.address[9:]]


def test_a_changed_user_id_keeps_the_chat(meta):
    old, new = MetaCustomer(meta, "whatsapp:AR.111"), MetaCustomer(meta, "whatsapp:AR.222")
    old.ask(ASK)
    new.send(type="system", system={"type": "user_changed_user_id", "user_id": "AR.222", "previous_user_id": "AR.111"})
    assert (new.conversation.address, len(new.theirs)) == (new.address, 1)


def test_stopping_marketing_is_a_refusal_even_for_a_stranger_and_resuming_is_no_consent(customer):
    prefers(customer, "stop")
    prefers(customer, "resume")
    assert Refusal.objects.get().how == Consent.Way.WHATSAPP
    assert consents.has_said_no(customer.conversation.client_id)
    assert not customer.conversation.opted_out


@pytest.mark.parametrize(
    ("also_refuses", "resumed_at", "agrees"), [(False, {}, True), (True, {}, False), (False, {"hours": 1}, False)]
)
def test_resuming_brings_back_only_the_consent_that_the_stop_ended(customer, also_refuses, resumed_at, agrees):
    customer.send("Hola")
    client = customer.conversation.client_id
    consents.give(client, Consent.Way.STAFF, evidence="En el local")
    prefers(customer, "stop")
    assert not consents.in_force().exists()
    if also_refuses:
        consents.refuse(client, Consent.Way.CHAT)
    prefers(customer, "resume", timestamp=ago(**resumed_at))
    assert consents.in_force().filter(evidence="En el local").exists() == agrees

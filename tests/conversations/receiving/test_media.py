import base64
import io
import re
from datetime import timedelta

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from conversations.models import Attachment
from conversations.receiving import downloads
from tests.customers import work
from tests.fakes.claude import fails, says
from tests.fakes.http import Response, Sink
from tests.fakes.twilio import error, sid
from tests.files import pdf, picture

pytestmark = pytest.mark.usefixtures("shop")


def kinds(request):
    return [block["type"] for message in request.messages for block in message["content"] if block["type"] != "text"]


def test_an_album_is_one_turn_and_its_photos_stay_visible(customer, claude):
    customer.send(**customer.file_fields(picture((9000, 30)), "image/jpeg"))  # really a PNG, and too wide
    customer.send("lista.pdf", **customer.file_fields(pdf(), "application/pdf"))
    work()
    assert (kinds(claude.last), len(customer.texts)) == (["image", "document"], 1)
    sent = Image.open(io.BytesIO(base64.b64decode(claude.last.messages[0]["content"][0]["source"]["data"])))
    assert (sent.format, sent.width) == ("JPEG", 1568)
    customer.ask("Otra consulta")
    assert kinds(claude.last) == ["image"]


def test_only_the_latest_photos_stay_but_any_that_is_quoted_comes_back(customer, claude):
    first = sid("MM")
    customer.ask(MessageSid=first, **customer.file_fields(picture(), "image/png"))
    for _ in range(4):
        customer.ask(**customer.file_fields(picture(), "image/png"))
    customer.ask("¿Y de estas?")
    assert kinds(claude.last) == ["image"] * 3
    with time_machine.travel(timezone.now() + timedelta(days=3)):
        customer.ask("¿Tenés de esta?", OriginalRepliedMessageSid=first)
    assert [block["type"] for block in claude.last.messages[-1]["content"]] == ["image", "text", "text"]


def test_a_document_keeps_its_name(customer, owner):
    customer.ask("Pedido año 2027.pdf", **customer.file_fields(pdf(), "application/pdf"))
    download = owner.get(reverse("attachment", args=[Attachment.objects.get().pk]))
    assert download["Content-Disposition"].endswith("Pedido%20a%C3%B1o%202027.pdf")
    download.close()


def test_the_ad_that_they_came_from_reaches_the_model_and_staff(customer, claude, owner):
    customer.ask("Hola", ReferralHeadline="Canasta <Urutaú>", ReferralSourceUrl="javascript:alert(1)")
    assert "Canasta <Urutaú>" in claude.last.chat
    page = owner.get(reverse("inbox", args=[customer.conversation.pk])).text
    assert ("Canasta &lt;Urutaú&gt;" in page, "javascript:alert" in page) == (True, False)


@pytest.mark.parametrize(
    ("content", "content_type"),
    [
        (picture()[:60], "image/png"),
        (b"%PDF-1.4 no", "application/pdf"),
        (pdf(password="x"), "application/pdf"),
        (pdf(101), "application/pdf"),
    ],
    ids=["cut", "corrupt", "encrypted", "long"],
)
def test_a_file_that_claude_cannot_take_poisons_nothing(customer, claude, content, content_type):
    assert "No pude abrir" in customer.ask(**customer.file_fields(content, content_type))
    assert customer.ask("¿Y esto?", **customer.file_fields(content, content_type)) == "Con gusto."
    assert kinds(claude.last) == []


def test_a_file_that_the_api_rejects_is_left_out(customer, claude):
    claude.will(fails(400, "media_processing_failed"), says("No pude verla."))
    assert customer.ask(**customer.file_fields(picture(), "image/png")) == "No pude verla."
    assert [kinds(request) for request in claude.seen] == [["image"], []]


def test_credentials_do_not_follow_a_redirect(customer):
    store = Sink()
    store.responses = [Response(picture())]
    answers = [error(20404, 404), Response(b"", 307, {"Location": f"{store.url}/file"})]
    customer.ask(**customer.file_fields(answers, "image/png"))
    assert Attachment.objects.get().file.read() == picture()
    assert "Authorization" not in store.requests[0].headers


@pytest.mark.parametrize(
    "fault",
    [
        Response(b"", 503, {"Retry-After": "3600"}),
        Response(picture()[:20], 200, {"Content-Length": "900", "Connection": "close"}),
    ],
    ids=["busy", "cut short"],
)
def test_a_download_that_fails_once_is_tried_again(customer, fault):
    customer.ask(**customer.file_fields([fault, Response(picture())], "image/png"))
    assert Attachment.objects.get().file.read() == picture()


def test_a_file_over_the_cap_is_not_stored(customer):
    assert customer.ask(**customer.file_fields(b"x" * (downloads.MAX_BYTES + 1), "video/mp4"))
    assert Attachment.objects.get().status == "too_large"


@pytest.mark.parametrize(
    ("answer", "heard"),
    [(Response({"text": "quiero yerba"}), True), (Response(b"", 500), False), (Response([]), False)],
)
def test_a_voice_note_is_transcribed_or_gets_the_fixed_reply(customer, claude, settings, owner, answer, heard):
    service = Sink()
    service.responses, settings.TRANSCRIPTION_URL = [answer], f"{service.url}/audio/transcriptions"
    reply = customer.ask(**customer.file_fields(b"OggS sound", "audio/ogg; codecs=opus"))
    assert b"OggS sound" in service.requests[0].body
    if heard:
        assert "automatic transcript" in claude.last.chat
        assert "quiero yerba" in owner.get(f"/admin/inbox/{customer.conversation.pk}/").text
    else:
        assert "audio" in reply


def test_files_go_only_to_permitted_staff_and_never_as_active_content(customer, owner, client, member, signed_in):
    customer.ask(**customer.file_fields(b"<svg onload='alert(1)'/>", "image/svg+xml"))
    url = f"/admin/attachments/{Attachment.objects.get().pk}/"
    response = owner.get(url)
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"].startswith("attachment")
    assert "sandbox" in response["Content-Security-Policy"]
    assert (client.get(url).status_code, signed_in(member("Editors")).get(url).status_code) == (302, 403)


def test_a_media_folder_that_cannot_be_written_costs_only_that_file(customer, settings, tmp_path, alerts, owner):
    settings.MEDIA_ROOT = tmp_path / "media"
    settings.MEDIA_ROOT.write_text("A file, where there should be a folder.")
    for _ in range(2):
        assert "No pude abrir" in customer.ask(**customer.file_fields(picture(), "image/png"))
    assert (customer.ask("Una consulta"), customer.conversation.state) == ("Con gusto.", "bot")
    assert [request.json["title"] for request in alerts.requests] == ["No se pueden guardar archivos"]
    upload = {"file": SimpleUploadedFile("a.png", picture())}
    assert "could not be saved" in owner.post(f"/admin/inbox/{customer.conversation.pk}/file/", upload).text

    settings.MEDIA_ROOT.unlink()
    assert customer.ask(**customer.file_fields(picture(), "image/png")) == "Con gusto."
    assert "down" not in owner.get("/health").json()
    downloads.fetch_failed_again()
    assert [file.status for file in Attachment.objects.filter(message__direction="in")] == ["stored"] * 3


def test_staff_hear_once_that_transcription_is_failing(customer, settings, owner, alerts):
    service = Sink()
    service.responses, settings.TRANSCRIPTION_URL = [Response(b"", 404)], service.url
    for _ in range(2):
        customer.ask(**customer.file_fields(b"OggS sound", "audio/ogg"))
    assert ["HTTP 404" in request.json["message"] for request in alerts.requests] == [True]
    page = owner.get(f"/admin/inbox/{customer.conversation.pk}/").text
    assert (page.count("It could not be transcribed"), page.count("Voice notes cannot be transcribed")) == (2, 1)


@pytest.mark.parametrize(("model", "field"), [("whisper-1", b"language"), ("gpt-transcribe", b"languages[]")])
def test_each_transcription_model_is_told_the_language_in_its_own_way(customer, settings, model, field):
    service = Sink()
    settings.TRANSCRIPTION_URL, settings.TRANSCRIPTION_MODEL = service.url, model
    customer.ask(**customer.file_fields(b"OggS sound", "audio/ogg"))
    assert re.findall(rb'name="(language.*)"', service.requests[0].body) == [field]


@pytest.mark.parametrize(
    ("wanted", "status", "part", "described"),
    [
        ("bytes=0-1", 206, b"01", "bytes 0-1/10"),
        ("bytes=7-", 206, b"789", "bytes 7-9/10"),
        ("bytes=-2", 206, b"89", "bytes 8-9/10"),
        ("bytes=8-99", 206, b"89", "bytes 8-9/10"),
        ("bytes=10-", 416, b"", "bytes */10"),
        ("bytes=0-1,4-5", 200, b"0123456789", None),
    ],
)
def test_part_of_a_file_can_be_asked_for(customer, owner, wanted, status, part, described):
    customer.ask(**customer.file_fields(b"0123456789", "audio/ogg"))
    response = owner.get(reverse("attachment", args=[Attachment.objects.get().pk]), headers={"Range": wanted})
    assert (response.status_code, response.getvalue(), response.get("Content-Range")) == (status, part, described)
    assert status == 416 or (response["Content-Type"], response["Content-Length"]) == ("audio/ogg", str(len(part)))


@pytest.mark.parametrize(("mode", "side", "is_shown"), [("1", 7000, True), ("P", 9000, False)])
def test_a_small_file_of_a_huge_picture_is_scaled_within_the_limit_or_left_out(customer, claude, mode, side, is_shown):
    Image.new(mode, (side, side)).save(packed := io.BytesIO(), "PNG")
    assert customer.ask("¿Y esto?", **customer.file_fields(packed.getvalue(), "image/png")) == "Con gusto."
    assert kinds(claude.last) == ["image"] * is_shown

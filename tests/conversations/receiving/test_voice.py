"""Voice notes, transcribed on the server by a real Whisper model."""

import fcntl
import io
import os
import threading
import wave
from pathlib import Path
from unittest import mock

import pytest
from huggingface_hub import constants

from commerce.catalogue import best_sellers
from common.reading.files import UnreadableFile
from common.text import plain
from config.runtime.processes import descendants
from conversations import tasks
from conversations.models import Attachment, Credential, Incident, Job
from conversations.voice import fetching, local
from conversations.workers import jobs
from tests.customers import run, work
from tests.fakes.http import Response, Sink
from tests.fakes.hub import Hub
from tests.live import eventually
from tests.speech import voice_note

pytestmark = pytest.mark.usefixtures("shop")
SAID = "Hola, buenos días. Quiero comprar queso y leche para mañana."


@pytest.fixture
def with_a_model(settings, whisper_model):
    settings.VOICE_MODEL = str(whisper_model)


def readers():
    """The processes of ours that are reading a file."""
    commands = {pid: Path(f"/proc/{pid}/cmdline").read_bytes() for pid in descendants(os.getpid())}
    return [pid for pid, command in commands.items() if b"isolation" in command]


def long_note(minutes):
    audio = io.BytesIO()
    with wave.open(audio, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes(8000 * 60 * minutes))
    return audio.getvalue()


@pytest.mark.usefixtures("with_a_model")
def test_speech_reaches_the_model_and_staff_as_text(customer, claude, owner):
    customer.ask(**customer.file_fields(voice_note(SAID), "audio/ogg; codecs=opus"))
    heard = customer.conversation.messages.inbound().get().info.transcript
    assert {"buenos", "dias", "quiero", "comprar"} <= set(plain(heard).split())
    assert heard in claude.last.chat
    page = owner.get(f"/admin/inbox/{customer.conversation.pk}/").text
    assert "<audio" in page and heard in page
    assert readers() == []


@pytest.mark.usefixtures("with_a_model")
def test_a_note_waits_its_turn_at_low_priority_and_holds_up_nobody_else(customer, other, settings, claude):
    with (settings.DATA_DIR / "voice.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # as the note of another worker would
        customer.send(**customer.file_fields(voice_note(SAID), "audio/ogg"))
        tasks.wake()
        (reader,) = eventually(readers)
        eventually(lambda: f" {reader} " in Path("/proc/locks").read_text().partition("->")[2])
        assert os.getpriority(os.PRIO_PROCESS, reader) == 19
        assert Attachment.objects.get().status == "stored"
        other.send("¿Reparten en Morón?")
        tasks.wake()
        eventually(lambda: other.received)
        assert customer.received == []
    work()
    assert "automatic transcript" in claude.last.chat
    assert len(customer.received) == 1


@pytest.mark.usefixtures("with_a_model")
@pytest.mark.parametrize("content", [lambda: long_note(6), lambda: b"OggS no audio"], ids=["too long", "damaged"])
def test_a_note_that_is_too_long_or_damaged_is_refused_before_the_model_is_loaded(customer, settings, content):
    with (settings.DATA_DIR / "voice.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "audio" in customer.ask(**customer.file_fields(content(), "audio/ogg"))
    assert not Incident.objects.exists()


def test_a_playlist_is_not_followed(whisper_model):
    elsewhere = Sink()
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:5\n#EXTINF:5,\n{elsewhere.url}/note.ogg\n#EXT-X-ENDLIST\n"
    assert local.transcribe(playlist.encode(), model=whisper_model, language="es") == ""
    assert elsewhere.requests == []


@pytest.mark.usefixtures("with_a_model")
def test_past_the_queues_limit_a_note_is_refused_at_once(customer):
    with mock.patch.object(local, "_places", threading.Semaphore(0)):
        assert "audio" in customer.ask(**customer.file_fields(voice_note(SAID), "audio/ogg"))


@pytest.mark.usefixtures("with_a_model")
def test_a_note_is_transcribed_by_the_next_worker_if_the_first_stops(customer, claude):
    with mock.patch.object(local, "transcribe", side_effect=[SystemError, "quiero yerba"]):
        customer.ask(**customer.file_fields(b"OggS", "audio/ogg"))
    assert "quiero yerba" in claude.last.chat


@pytest.mark.usefixtures("with_a_model")
def test_the_time_that_a_note_takes_is_not_the_turns(customer, settings, monkeypatch):
    """A deadline that is set before the note has been transcribed has already passed."""

    def transcribe(*_audio, **_options):
        settings.TURN_SECONDS = 40
        return "quiero yerba"

    settings.TURN_SECONDS = 0
    monkeypatch.setattr(local, "transcribe", transcribe)
    assert customer.ask(**customer.file_fields(b"OggS", "audio/ogg")) == "Con gusto."


@pytest.mark.usefixtures("with_a_model")
def test_it_is_given_the_language_and_the_best_sellers(customer, order):
    run(best_sellers.give_as_hints)
    with mock.patch.object(local.isolation, "read", return_value="") as read:
        customer.ask(**customer.file_fields(b"OggS", "audio/ogg"))
    listener = read.call_args.args[0]
    assert (listener.language, listener.hints) == ("es", "Yerba Ñandú 1 kg")


@pytest.mark.usefixtures("with_a_model")
def test_a_named_service_wins(customer, settings, claude):
    service = Sink()
    service.responses, settings.TRANSCRIPTION_URL = [Response({"text": "quiero yerba"})], service.url
    customer.ask(**customer.file_fields(voice_note(SAID), "audio/ogg"))
    assert "quiero yerba" in claude.last.chat


@pytest.fixture
def fetch(member, monkeypatch, whisper_model, settings, tmp_path):
    """Call it with a model's name. It returns the job's errors."""
    settings.DATA_DIR = tmp_path
    hub = Hub("tienda/oido", whisper_model)
    monkeypatch.setattr(constants, "ENDPOINT", hub.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", hub.url + "/{repo_id}/resolve/{revision}/{filename}")
    owner = member("Owners")

    def run_the_job(name):
        job = fetching.fetch.start(fetching.Wanted(name), user=owner)
        jobs.work(Job.Lane.DOWNLOAD)
        job.refresh_from_db()
        Credential.load()
        return job.result.get("errors")

    return run_the_job


def test_a_model_is_fetched_from_its_hub_with_progress_and_then_used(fetch, monkeypatch):
    reported = []
    monkeypatch.setattr(jobs, "_progress_of", lambda _job: reported.append)
    assert not local.is_ready()
    assert fetch("tienda/oido") is None
    assert (local.model_name(), local.is_ready()) == ("tienda/oido", True)
    assert any(0.1 < done < 0.9 for done in reported)


def test_a_model_that_cannot_be_had_or_run_leaves_the_present_one_in_use(fetch, whisper_model, tmp_path):
    assert fetch(str(whisper_model)) is None
    assert "tienda/otro could not be fetched: 404" in fetch("tienda/otro")[0]
    assert "It lacks model.bin" in fetch(str(tmp_path))[0]
    for name in local.MODEL_FILES:
        (tmp_path / name).write_text("{}")
    assert fetch(str(tmp_path)) == ["The speech model could not be run."]
    assert local.model_name() == str(whisper_model)


def test_the_default_model_is_not_in_use_until_it_has_run(fetch, monkeypatch):
    monkeypatch.setattr(local, "DEFAULT_MODEL", "tienda/oido")
    with mock.patch.object(local, "transcribe", side_effect=UnreadableFile("No memory.")):
        assert fetch("tienda/oido") == ["No memory."]
    assert not local.is_ready()

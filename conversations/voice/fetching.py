"""Fetches a speech model from its hub, tries it, and makes it the one in use."""

import io
import os
import shutil
import wave
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from common.reading.files import MEGABYTE, UnreadableFile
from conversations.models import Business, Credential, Job
from conversations.voice import local
from conversations.workers.jobs import Progress, job_kind
from skills_app.tools import Json
from skills_app.waiting import release_connection

FETCHED_FILES = [*local.MODEL_FILES, "preprocessor_config.json", "vocabulary.*"]
KEPT_FREE = 1024 * MEGABYTE
SHARE_OF_THE_DOWNLOAD = 0.95  # in the progress. The rest is the trial.


class NotFetched(Exception):
    """Its message is for the owner."""


@dataclass(frozen=True)
class Wanted:
    model: str  # its name on the hub, or a folder's full path


@job_kind("fetch_voice_model", lane=Job.Lane.DOWNLOAD, parameters=Wanted)
def fetch(wanted: Wanted, _job: Job, progress: Progress) -> Json:
    """The model that was in use stays so until this one has run."""
    folder = local.folder_of(wanted.model)
    language = Business.current().language
    release_connection()
    try:
        if local.missing_files(folder) and not Path(wanted.model).is_absolute():
            # The default model is in use as soon as its folder is there, so it gets that name last.
            partial = folder.with_name(f"{folder.name}.partial")
            _download(wanted.model, partial, progress)
            _try(partial, language)
            shutil.rmtree(folder, ignore_errors=True)
            partial.rename(folder)
        else:
            _try(folder, language)
    except (NotFetched, UnreadableFile) as problem:
        return {"errors": [str(problem)]}
    Credential.put({"VOICE_MODEL": wanted.model})
    return {}


def _download(name: str, folder: Path, progress: Progress) -> None:
    """A download that was cut off keeps the files that it finished."""
    os.environ.setdefault("HF_HOME", str(settings.DATA_DIR / "models/hub"))  # the service has no home folder
    from huggingface_hub import snapshot_download
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        done = 0

        def __init__(self, *iterable: object, **options: object) -> None:
            super().__init__(*iterable, disable=True)

        def update(self, count: int = 1) -> None:
            self.done += count or 0
            progress(min(1, self.done / max(1, size)) * SHARE_OF_THE_DOWNLOAD)

    request: Json = {"local_dir": folder, "allow_patterns": FETCHED_FILES, "token": False, "tqdm_class": Bar}
    size = 0
    try:
        size = sum(file.file_size or 0 for file in snapshot_download(name, dry_run=True, **request))
        if shutil.disk_usage(settings.DATA_DIR).free < size + KEPT_FREE:
            raise NotFetched(_("It needs %(count)s MB of free disk.") % {"count": (size + KEPT_FREE) // MEGABYTE})
        snapshot_download(name, **request)
    except NotFetched:
        raise
    except Exception as error:  # the hub's client raises its own errors, those of its HTTP library and the disk's
        reason = str(error.__cause__ or error).strip().partition("\n")[0] or type(error).__name__
        raise NotFetched(_("%(model)s could not be fetched: %(why)s") % {"model": name, "why": reason}) from error


def _try(folder: Path, language: str) -> None:
    if missing := local.missing_files(folder):
        problem = _("That is not a model for faster-whisper, or it cannot be read. It lacks %(files)s.")
        raise NotFetched(problem % {"files": ", ".join(missing)})
    local.transcribe(_a_second_of_silence(), model=folder, language=language)


def _a_second_of_silence() -> bytes:
    audio = io.BytesIO()
    with wave.open(audio, "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(bytes(32_000))
    return audio.getvalue()

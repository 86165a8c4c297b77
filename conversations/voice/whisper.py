"""Runs Whisper. It is for a process of its own (common.reading.isolation), so it uses no settings and no models."""

import fcntl
import io
import os
from dataclasses import dataclass
from pathlib import Path

LONGEST_MINUTES = 5
# FFmpeg also reads playlists, which would let a customer's file name other files and addresses.
AUDIO_FORMATS = "ogg,mp3,mov,aac,amr,wav"
LOWEST_PRIORITY = 19


@dataclass(frozen=True)
class Listener:
    model: Path  # a folder in CTranslate2's format
    lock: Path  # whoever holds this file is the one process on the machine with a model in memory
    language: str
    hints: str = ""  # words that are likely to be said

    def __call__(self, audio: bytes) -> str:
        """Returns what is said. It is empty if the file is no audio, has no speech or is too long."""
        os.nice(LOWEST_PRIORITY)
        if not 0 < _seconds(audio) <= LONGEST_MINUTES * 60:
            return ""
        with self.lock.open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            from faster_whisper import WhisperModel

            model = WhisperModel(str(self.model), device="cpu", compute_type="int8", local_files_only=True)
            # Without the filter, Whisper makes up words for a silence.
            parts, _info = model.transcribe(
                io.BytesIO(audio), language=self.language, hotwords=self.hints or None, vad_filter=True
            )
            return " ".join(part.text.strip() for part in parts)


def _seconds(audio: bytes) -> float:
    """Adds up its packets, without decoding them. A header's figure may be missing or wrong."""
    import av

    try:
        with av.open(io.BytesIO(audio), "r", options={"format_whitelist": AUDIO_FORMATS}) as container:
            packets = container.demux(container.streams.audio[0])
            return float(sum((packet.duration or 0) * (packet.time_base or 0) for packet in packets))
    except (av.FFmpegError, IndexError):
        return 0

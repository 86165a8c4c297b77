"""Transcribes clips of Spanish as voice notes are, with and without the sample's product names as hints."""

import argparse
import csv
import re
import resource
import time
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from benchmarks.rig import empty_installation
from tests.repository import ROOT

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("clips", type=Path, help="a folder of NAME.ogg, each with what it says in NAME.txt")
parser.add_argument("model", type=Path, help="a folder with a model for faster-whisper")


def main(clips, model):
    from common.text import plain
    from conversations.voice import local

    def words(text):
        return re.findall(r"\w+", plain(text))

    with (ROOT / "config/sample/products.csv").open(encoding="utf-8-sig") as file:
        local.set_hints(row["Producto"] for row in csv.DictReader(file, delimiter=";"))
    for hints in ("", local.hints()):
        wrong, total, began = 0, 0, time.monotonic()
        for clip in sorted(clips.glob("*.ogg")):
            heard = local.transcribe(clip.read_bytes(), model=model.resolve(), language="es", hints=hints)
            said = words(clip.with_suffix(".txt").read_text())
            wrong += Levenshtein.distance(words(heard), said)
            total += len(said)
            print(f"  {heard}")
        seconds = time.monotonic() - began
        print(f"{'With' if hints else 'Without'} hints: {wrong} of {total} words wrong, in {seconds:.0f} s")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    options = parser.parse_args()
    with empty_installation():
        main(options.clips, options.model)

"""Shows that the drill can fail: it must catch each of these faults, put in a copy of the code."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.repository import ROOT

# For each, the file, the code that is there, and what replaces it.
FAULTS = {
    "a lost connection uses up a Confirm": (
        "skills_app/faults.py",
        "return code is None or code.startswith(PASSING_CODES)",
        "return False",
    ),
    "a turn does not check its lease": ("conversations/turns/commit.py", "conversation.lease != ctx.lease", "False"),
    "a send does not check its lease": ("conversations/sending/sender.py", "raise MustNotGo", "pass"),
    "a restore does not read the provider's list": (
        "config/operations/after_restore.py",
        "history.store(listed)",
        "history.store([])",
    ),
    "a reworded write is made again": (
        "skills_app/writes.py",
        "identical or _reworded(tool, arguments, ctx)",
        "identical",
    ),
}


def drill_with(path, old, new):
    """Only its aimed faults are played, and the restore if that is where the fault is."""
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(ROOT, Path(folder, "copy"), ignore=shutil.ignore_patterns(".*", "data"))
        before, after = (copy / path).read_text().split(old)  # which fails unless it is there once
        (copy / path).write_text(before + new + after)
        command = [sys.executable, "-m", "benchmarks.drill", "--customers", "0"]
        command.append("--restore" if "restore" in path else "--no-restore")
        return subprocess.run(command, cwd=copy, stdout=subprocess.PIPE, text=True)


def main():
    missed = 0
    for name, change in FAULTS.items():
        done = drill_with(*change)
        result = done.stdout.strip().rpartition("\n")[2]
        was_caught = done.returncode != 0 and result.startswith("result:")  # and not a crash of the drill's own
        print(f"{name}: {'caught' if was_caught else 'NOT CAUGHT'}\n  {result}", flush=True)
        missed += not was_caught
    return missed


if __name__ == "__main__":
    sys.exit(main())

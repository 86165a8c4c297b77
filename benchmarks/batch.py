"""Meta's largest batch, of messages from new customers. It is posted twice, as when Meta stops waiting."""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.rig import connect
from tests.fakes.claude import Claude, says
from tests.fakes.meta import Meta, message, wamid
from tests.live import Server, eventually

LARGEST_BATCH = 1000

claude, meta = Claude(), Meta()
claude.will(says("Anotado."))
addresses = [f"whatsapp:+54911{60000000 + number}" for number in range(LARGEST_BATCH)]
batch = [message(address, "¿Hacen envíos a Lanús?", id=wamid()) for address in addresses]

with (
    tempfile.TemporaryDirectory() as folder,
    Server(Path(folder, "data"), claude, meta, "--demo", TURN_LEASE_SECONDS="30") as server,
    connect(server) as database,
):
    for attempt in ("stored, while the workers answer", "posted again"):
        started = time.monotonic()
        assert meta.post(server, *batch), "the batch was refused"
        print(f"{attempt}: {time.monotonic() - started:.1f} s")
    unfinished = "SELECT id FROM conversations_message WHERE pending OR status IN ('queued', 'sending')"
    eventually(lambda: not database.execute(unfinished).fetchone(), 120, pause=1)

replies = Counter(record.to for record in meta.records)
wrong = sum(replies[address] != 1 for address in addresses)
print(f"customers who did not get exactly one reply: {wrong}")
sys.exit(bool(wrong))

"""The time from starting `serve` on an existing database to a healthy /health."""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.rig import add_comparison, checkouts, connect, spread
from config.runtime.postgres import PrivateCluster
from tests.fakes.claude import Claude
from tests.fakes.twilio import Twilio
from tests.live import Server

parser = argparse.ArgumentParser(description=__doc__)
add_comparison(parser)
options = parser.parse_args()


def seconds_to_start(server):
    """The last run's heartbeat is removed first, or /health would not wait for a worker."""
    with PrivateCluster(Path(server.env["DATA_DIR"])).in_use(), connect(server) as database:
        database.execute("DELETE FROM conversations_marker WHERE name = 'heartbeat'")
    started = time.monotonic()
    with server:
        return time.monotonic() - started


with tempfile.TemporaryDirectory() as folder:
    servers = {
        name: Server(Path(folder, str(number)), Claude(), Twilio(), "--demo", checkout=checkout)
        for number, (name, checkout) in enumerate(checkouts(options).items())
    }
    for server in servers.values():
        with server:
            time.sleep(3)  # for the first backup
    rounds = [{name: seconds_to_start(server) for name, server in servers.items()} for _ in range(options.rounds)]
for name in servers:
    print(f"{name}: {spread([one[name] for one in rounds], '.2f')} s")

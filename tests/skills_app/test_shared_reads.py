import itertools
import time

from skills_app import shared_reads
from skills_app.waiting import in_thread


def test_a_shared_read_is_never_older_than_its_turn(shop):
    reads = itertools.count()
    read = shared_reads.shared(lambda: next(reads))
    with shared_reads.since(time.monotonic()):
        assert [read(), read()] == [0, 0]
    with shared_reads.since(time.monotonic()):
        assert read() == 1
    assert [read(), read()] == [2, 3]


def test_turns_that_ask_at_once_wait_for_one_read(shop):
    reads = itertools.count()
    read = shared_reads.shared(lambda: time.sleep(0.1) or next(reads))
    with shared_reads.since(time.monotonic()):
        assert [future.result() for future in [in_thread(read) for _ in range(8)]] == [0] * 8

import itertools
import time

from skills_app import shared_reads


def test_a_shared_read_is_never_older_than_its_turn():
    reads = itertools.count()
    read = shared_reads.shared(lambda: next(reads))
    with shared_reads.since(time.monotonic()):
        assert [read(), read()] == [0, 0]
    with shared_reads.since(time.monotonic()):
        assert read() == 1
    assert [read(), read()] == [2, 3]

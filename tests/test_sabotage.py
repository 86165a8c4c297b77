import pytest

from benchmarks.sabotage import FAULTS
from tests.repository import ROOT


@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_still_has_its_place_in_the_code(name):
    path, old, _new = FAULTS[name]
    assert (ROOT / path).read_text().count(old) == 1

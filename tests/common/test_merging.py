import pytest

from common.editing.merging import merge

BASE = "Uno.\n\nDos.\nTres."


@pytest.mark.parametrize(
    ("theirs", "ours", "both"),
    [
        ("Uno!\n\nDos.\nTres.", "Uno.\r\n\r\nDos.\r\nTres!", "Uno!\n\nDos.\nTres!"),
        ("Uno.\n\nDos!\nTres.", "Uno.\n\nDos.\nTres!", "Uno.\n\nDos!\nTres!"),
        (f"{BASE}\n\nCuatro.", "Uno.\n\nDos.\nTres!", "Uno.\n\nDos.\nTres!\n\nCuatro."),
        (f"{BASE}\n\nCuatro.", f"{BASE}\n\nCinco.", f"{BASE}\n\nCuatro.\n\nCinco."),
        ("Dos.\nTres.", "Uno.\n\nDos.\nTres!", "Dos.\nTres!"),
    ],
)
def test_edits_that_do_not_overlap_are_both_kept(theirs, ours, both):
    assert merge(BASE, theirs=theirs, ours=ours) == (both, [])


def test_where_they_overlap_ours_stays_and_theirs_is_reported():
    merged = merge(BASE, theirs="Uno!\n\nDos.\nTres y medio.", ours="Uno.\n\nDos.\nTres y cuarto.")
    assert merged == ("Uno!\n\nDos.\nTres y cuarto.", [("Tres y medio.", "Tres y cuarto.")])

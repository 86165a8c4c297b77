import pytest

from conversations.clients.identity import phone_key, typed_phone_key


def test_a_brazilian_landline_is_not_a_mobile():
    assert phone_key("+551132654321") != phone_key("+5511932654321")


@pytest.mark.parametrize(
    "typed", ["011 15-5555-0101", "11 5555 0101", "+54 9 11 5555-0101", "5491155550101", "0054 11 5555 0101"]
)
def test_a_number_as_staff_type_it(typed):
    assert typed_phone_key(typed, "AR") == "+5491155550101"

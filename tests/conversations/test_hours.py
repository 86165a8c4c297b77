import pytest
from django.core.exceptions import ValidationError

from conversations import hours
from conversations.models import Business
from tests.forms import change


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("9-5", "09:00-17:00"),
        ("9:30 - 5:30", "09:30-17:30"),
        ("09:00-5:00", "09:00-17:00"),
        ("9-9", "09:00-21:00"),
        ("12-4", "12:00-16:00"),
        ("8-12", "08:00-12:00"),
        ("9-1, 2-6", "09:00-13:00, 14:00-18:00"),
        ("de 9 a 13 y de 4 a 8", "09:00-13:00, 16:00-20:00"),
        ("9-12, 4-20", "09:00-12:00, 16:00-20:00"),
        ("16-20, 9-12", "09:00-12:00, 16:00-20:00"),
        ("9am to 5 PM", "09:00-17:00"),
        ("9-5pm", "09:00-17:00"),
        ("2-6 p.m.", "14:00-18:00"),
        ("12am-12pm", "00:00-12:00"),
        ("8 a 18 hs", "08:00-18:00"),
        ("18-12", "18:00-00:00"),
        ("5-13", "05:00-13:00"),
        ("20-2", "20:00-02:00 (of the next day)"),
        ("13-2", "13:00-02:00 (of the next day)"),
        ("8pm-2", "20:00-02:00 (of the next day)"),
        ("09:00-05:00", "09:00-05:00 (of the next day)"),
    ],
)
def test_hours_are_read_as_they_were_meant(typed, meant):
    hours.validate_shifts(typed)
    assert hours.as_read(typed) == meant


@pytest.mark.parametrize("typed", ["3-7", "5-9", "5-2", "25-3", "mañana", "9"])
def test_what_is_doubtful_or_no_shift_is_refused(typed):
    with pytest.raises(ValidationError, match=typed):
        hours.validate_shifts(typed)


def test_doubtful_hours_that_are_already_stored_go_on_being_read():
    assert hours.as_read("5-9") == "05:00-09:00"


def test_the_form_says_how_it_read_them_and_that_prices_are_not_converted(shop, owner):
    page = change(owner, Business.current()).save(monday="9-5", currency="USD")
    assert "Monday: 09:00-17:00" in page
    assert "Read as 09:00-17:00" in page
    assert "What cost 100 ARS now costs 100 USD" in page

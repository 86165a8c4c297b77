from datetime import UTC, date, datetime

import pytest
from django.core.exceptions import ValidationError

from conversations import hours
from conversations.models import Business
from knowledge import documents
from knowledge.models import Document
from tests.forms import Form, change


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


@pytest.mark.parametrize(
    ("typed", "day_first", "stored"),
    [
        ("25/12", True, "12-25"),
        ("25/12, 12/25\n25-12", False, "12-25, 12-25\n12-25"),
        ("3/4", True, "04-03"),
        ("3/4/27", False, "2027-03-04"),
        ("24/12/2026 al 2/1/2027", True, "2026-12-24..2027-01-02"),
        ("01-05 2027-03-04..2027-03-05", True, "01-05 2027-03-04..2027-03-05"),
        ("31/2", True, "31/2"),
    ],
)
def test_dates_may_be_typed_in_the_local_way(typed, day_first, stored):
    assert hours.with_stored_dates(typed, day_first=day_first) == stored


@pytest.mark.usefixtures("shop")
def test_the_form_takes_closed_and_local_dates_and_says_how_it_read_them(owner):
    form = Form(owner, "/admin/conversations/business/")
    assert "Give the hours of the days on which you open" in form.save(sunday="Cerrado")
    page = form.save(monday="9-5", saturday="closed", closed_dates="25/12", special_hours="31/12 9-1\n2/1 cerrado")
    assert "25 December: closed; 2 January: closed; 31 December: 09:00-13:00" in page
    schedule = Business.current().schedule
    assert (schedule.week[5:], schedule.is_closed_date(date(2027, 1, 2))) == ([[], []], True)


@pytest.mark.usefixtures("shop")
@pytest.mark.parametrize(("locale", "shown"), [("en_GB", "29/12/2026"), ("en_US", "12/29/2026")])
def test_admin_in_english_writes_dates_as_the_business_does(owner, business, locale, shown):
    business(locale=locale)
    document = documents.save(Document(title="A", body="B"))
    document.versions.update(created_at=datetime(2026, 12, 29, 12, tzinfo=UTC))
    assert shown in owner.get(f"/admin/knowledge/document/{document.pk}/history/").text

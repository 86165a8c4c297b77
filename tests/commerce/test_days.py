"""The deli opens from 8 to 18, and to 13 on Saturdays. It is Friday 5 March, at 10:00."""

from datetime import date

import pytest
from django.core.exceptions import ValidationError

from commerce.models import DeliveryOption, Order
from conversations import hours
from tests.buyers import items
from tests.customers import later

pytestmark = pytest.mark.usefixtures("deli")
BREAD = {"items": items({"PAN": 1})}
ZONE_2 = {"delivery": "zona2", "address": "Nazca 1"}


@pytest.mark.parametrize("written", ["2027-03-11 08:00-13:00", "03-11: 8 a 13 hs", "\n03-10 .. 03-12\t8-13\r\n"])
def test_a_half_day_has_no_afternoon_slot_and_no_afternoon_pickup(buyer, business, claude, written):
    business(special_hours=written)
    thursday = BREAD | {"date": "2027-03-11"}
    assert buyer.refused("quote_order", slot="tarde", **thursday, **ZONE_2)["slots"] == ["Mañana 09:00-13:00"]
    assert "Thursday 2027-03-11 (only Mañana 09:00-13:00)" in claude.last.everything
    assert buyer.refused("quote_order", slot="16:00", delivery="retiro", **thursday)["hours"] == "08:00-13:00"
    assert buyer.call("quote_order", slot="12", delivery="retiro", **thursday)["delivery_slot"] == "12:00"
    assert "11 de marzo · 08:00-13:00" in buyer.quote({"PAN": 1}, date="2027-03-11").text


def test_a_slot_with_no_hours_is_not_offered_on_a_shorter_day(buyer, business):
    DeliveryOption.objects.filter(code="zona2").update(slots=["Mañana", "Tarde"])
    business(special_hours="2027-03-06 8-10\n2027-03-11 7-22")
    assert buyer.call("quote_order", **BREAD, **ZONE_2)["delivery_date"] == "2027-03-11"


def test_special_hours_can_open_a_sunday(buyer, business):
    business(special_hours="2027-03-07 10-14")
    assert buyer.call("quote_order", **BREAD, delivery="retiro", date="2027-03-07")["delivery_slot"] == "10:00-14:00"


def test_a_summary_for_hours_that_were_since_taken_away_cannot_be_confirmed(buyer, business):
    summary = buyer.quote({"PAN": 1}, slot="16:00")
    business(special_hours="03-05 8-13")
    assert ("no hice el pedido" in buyer.tap(summary), Order.objects.exists()) == (True, False)


def test_nothing_is_quoted_for_today_after_closing_or_for_an_hour_that_has_gone(buyer):
    assert "hours" in buyer.refused("quote_order", **BREAD, delivery="retiro", slot="09:00")
    with later(hours=9):
        refusal = buyer.refused("quote_order", **BREAD, delivery="retiro", date="2027-03-05")
    assert refusal["dates"][0] == "Saturday 2027-03-06"


@pytest.mark.parametrize("quoted_after", [7, 9])
@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ({}, "Puedes retirarlo el sábado, 6 de marzo · 08:00-13:00."),
        ({"delivery": "zona1", "address": "Medrano 820"}, "Lo enviamos el sábado, 6 de marzo."),
    ],
)
def test_an_order_placed_while_closed_says_when_it_will_be_ready(buyer, quoted_after, terms, said):
    with later(hours=quoted_after):
        summary = buyer.quote({"FERNET": 2}, **terms)
    with later(hours=10):
        assert said in buyer.tap(summary)
    assert Order.objects.get().delivery_date == date(2027, 3, 6)


def test_the_prompt_and_the_answer_with_no_model_have_holidays_and_special_hours(buyer, business, claude, settings):
    business(special_hours="03-05 8-13", closed_dates="2027-03-09 2027-03-22..2027-03-26 12-25")
    buyer.ask("Una consulta")
    assert ("03-05: 08:00-13:00" in claude.last.everything, "Today's hours are 08:00-13:00" in claude.last.dynamic) == (
        True,
        True,
    )
    settings.AGENT_BACKEND = "menu"
    assert buyer.ask("qué horario tienen?").splitlines()[-3:] == [
        "• 5 de marzo: 08:00-13:00",
        "• 9 de marzo: cerrado",
        "• 22 de marzo – 26 de marzo: cerrado",
    ]


@pytest.mark.parametrize(
    ("written", "problem"),
    [
        ("12-31", "needs one date"),
        ("31/12 9-13", "not a date"),
        ("12-31 temprano", "not a shift"),
        ("12-31 3-7", "morning or"),
    ],
)
def test_special_hours_that_cannot_be_read_are_refused(written, problem):
    with pytest.raises(ValidationError, match=problem):
        hours.validate_special(written)

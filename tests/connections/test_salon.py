"""docs/salon.md, followed through admin with the values in its own tables."""

import re
from datetime import UTC, datetime
from unittest import mock
from urllib.parse import urlsplit

import pytest
import requests
import time_machine
from django.test import Client as Browser
from model_bakery import baker
from rest_framework.authtoken.models import Token

from connections.definitions.value_types import ValueType
from connections.models import Connection, ConnectionTool, Parameter
from conversations.models import Client, Template
from skills_app import guides
from tests.customers import work
from tests.fakes import easy_appointments
from tests.fakes.claude import both, calls, says
from tests.forms import Form, change
from tests.outside_system import row_of, tick
from tests.repository import ROOT

pytestmark = pytest.mark.usefixtures("shop")
PAGE = (ROOT / "docs/salon.md").read_text()
INPUTS = {"Fixed value": "fixed_value", "Type": "value_type", "Only among": "only_among"}


@pytest.fixture(autouse=True)
def _on_the_fourth_of_march():
    """The page's script asks for tomorrow's appointments, so the day must not change under it."""
    with time_machine.travel(datetime(2027, 3, 4, 12, tzinfo=UTC)):
        yield


def table(first_headings):
    rows = PAGE.split(f"| {first_headings}")[1].split("\n\n")[0].splitlines()[2:]
    return [[cell.strip().replace("`", "") for cell in row.split("|")[1:-1]] for row in rows]


def set_up_the_tool(owner, tool, name, fields):
    form = change(owner, tool)
    typed = {"name": name, "fields": fields, "enabled": "on", "confirm": dict(table("Tool | Question")).get(name, "")}
    for _tool, parameter, source, also in (row for row in table("Tool | Parameter") if row[0] == name):
        row = row_of(form, parameter)
        typed[f"{row}source"] = next(one.value for one in Parameter.Source if one.label == source)
        if also:
            label, value = also.split(": ")
            types = {str(one.label).partition(",")[0]: one.value for one in ValueType}
            typed[row + INPUTS[label]] = types[value] if label == "Type" else value
    page = form.save(**typed)
    assert form.was_saved, re.findall("errorlist.*", page)


@pytest.fixture
def diary(owner, customer):
    diary = easy_appointments.EasyAppointments()
    given = dict(table("Field | Value"))
    address = diary.url + urlsplit(given["Address"]).path
    Form(owner, "/admin/connections/connection/add/").save(
        name=given["Name"], description=given["Description"], url=address, password=f"Bearer {easy_appointments.TOKEN}"
    )
    connection = Connection.objects.get()
    operations = table("Operation | Name")
    tick(owner, connection, *(row[0] for row in operations), document=easy_appointments.openapi())
    for operation, name, fields in operations:
        method, path = operation.split()
        set_up_the_tool(owner, ConnectionTool.objects.get(method=method, path=path), name, fields)
    guide = change(owner, connection.guide)
    header = guide.values["text"][0].rpartition("---")[0]
    guide.save(text=f"{header}---\n{re.findall('```markdown(.*?)```', PAGE, re.DOTALL)[0]}", do="publish")
    customer.ask("Hola")
    change(owner, Client.objects.get()).save(external_id="5")
    return diary


def test_a_customer_finds_a_time_books_it_moves_it_and_cancels_it(diary, customer, claude):
    assert "Averigua el servicio" in guides.active()["diary"].body
    diary.add(start="2027-03-05 10:00:00", customerId=9)
    ids = {"serviceId": 6, "providerId": 2}
    offer = "El corte sale $ 9.500. Hay lugar a las 10:30 y a las 11:00."
    claude.will(
        both(calls("list_services"), calls("list_staff")), calls("free_times", date="2027-03-05", **ids), says(offer)
    )
    assert customer.ask("¿Tienen lugar para un corte el viernes?") == offer
    assert (claude.result["answer"], "lucia-secreta" in claude.last.everything) == (["10:30", "11:00"], False)

    def confirmed(step, reply):
        claude.will(step, says(reply))
        question = customer.ask("Ese, por favor")
        assert customer.tap(customer.received[-1]) == reply
        return question

    question = confirmed(calls("book", start="2027-03-05 10:30:00", **ids), "Reservado.")
    assert question == "¿Te reservo el turno del viernes, 5 de marzo de 2027, 10:30?"
    assert (diary.appointments[19]["customerId"], "manage-me" in claude.last.everything) == (5, False)
    confirmed(calls("move", appointmentId=19, start="2027-03-05 11:00:00", end="2027-03-05 11:30:00"), "Cambiado.")
    assert diary.appointments[19]["start"] == "2027-03-05 11:00:00"
    confirmed(calls("cancel", appointmentId=19), "Cancelado.")
    assert list(diary.appointments) == [18]


def test_a_strangers_appointment_can_be_neither_seen_nor_cancelled(diary, use, customer):
    theirs = diary.add(start="2027-03-05 10:00:00", customerId=9)
    assert use("my_appointments")["answer"] == []
    assert use("my_appointments", q="a")["error_type"] == "bad_arguments"
    assert use("cancel", appointmentId=theirs["id"])["error_type"] == "not_found"
    theirs["customerId"] = 5
    assert "asked" in use("cancel", appointmentId=theirs["id"])
    theirs["customerId"] = 9  # staff gave it to somebody else before the tap
    customer.tap(customer.received[-1])
    assert (customer.result["error_type"], list(diary.appointments)) == ("not_found", [theirs["id"]])


def test_the_script_reminds_each_client_once(diary, customer, agent, monkeypatch, capsys):
    diary.add(start="2027-03-05 10:30:00", customerId=5)
    diary.add(start="2027-03-05 11:00:00", customerId=5, status="Cancelled")
    diary.add(start="2027-03-05 10:00:00", customerId=9)
    body = re.search(r"with the text `(.*?)`", PAGE)[1]
    baker.make(Template, name="recordatorio_de_turno", body=body, status="approved", variables=["1"], sid="HX1")
    values = {"DIARY_URL": diary.url + easy_appointments.BASE, "DIARY_TOKEN": easy_appointments.TOKEN}
    values |= {"MOSTRADOR_URL": "http://testserver", "MOSTRADOR_TOKEN": Token.objects.create(user=agent).key}
    for name, value in values.items():
        monkeypatch.setenv(name, value)
    really_send = requests.Session.send

    def send(session, request, **options):
        """Mostrador's own address is answered in this process."""
        if not request.url.startswith(values["MOSTRADOR_URL"]):
            return really_send(session, request, **options)
        ours = Browser().generic(
            request.method, request.url, request.body or b"", "application/json", headers=request.headers
        )
        response = requests.Response()
        response.status_code, response._content = ours.status_code, ours.content
        return response

    with mock.patch.object(requests.Session, "send", send):
        for _ in range(2):
            exec(re.search("```python(.*?)```", PAGE, re.DOTALL)[1], {})
            work()
    assert "No reminder" not in capsys.readouterr().out
    assert customer.texts[1:] == [body.replace("{{1}}", "10:30")]

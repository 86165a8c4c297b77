"""The example in docs/skills.md, copied out as a reader would copy it."""

import re
from textwrap import indent

import pytest
from django.core.management import call_command

from commerce.models import Charge
from conversations import notifications
from tests.customers import later, run, work
from tests.fakes.claude import calls, says
from tests.repository import ROOT

BOOK = calls("book_repair", day="monday", problem="Cadena cortada")


@pytest.fixture(autouse=True)
def repairs(shop, add_skill):
    page = (ROOT / "docs/skills.md").read_text()
    files = dict(re.findall(r"`skills/repairs/(\S+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL))
    [later_lines] = re.findall(r"once the ticket is made:\n\n```python\n(.*?)```", page, re.DOTALL)
    files["tools.py"] = files["tools.py"].replace("    return {", indent(later_lines, "    ") + "    return {")
    folder = add_skill("repairs")
    for name in ("SKILL.md", "tools.py"):
        (folder / name).write_text(files[name])
    call_command("check")


def test_it_books_a_repair_and_the_reply_may_give_its_deposit(customer, claude):
    claude.will(BOOK, says("Listo. La seña es de $ 15."))
    assert customer.ask("Quiero llevar la bici el lunes") == "Listo. La seña es de $ 15."
    assert customer.conversation.tickets.get().subject == "monday: Cadena cortada"


def test_it_refuses_a_second_repair_on_the_same_day(customer, claude):
    for _ in range(2):
        claude.will(BOOK, says("Bien."))
        customer.ask("Quiero llevar la bici el lunes")
    assert claude.result["error_type"] == "not_allowed"


def test_the_deposit_is_owed_and_the_reminder_comes_later(customer, claude):
    claude.will(BOOK, says("Listo."))
    customer.ask("Quiero llevar la bici el lunes")
    run(notifications.send_due)
    assert (customer.texts, customer.conversation.client.accounts.get().balance) == (["Listo."], 15)
    with later(hours=2):
        run(notifications.send_due)
    assert customer.texts[1:] == ["Remember to bring the lock's key."]


def test_in_the_simulator_neither_leaves_it(owner, api, claude, twilio):
    claude.will(BOOK, says("Listo."))
    owner.post("/admin/simulator/chat/", {"text": "Quiero llevar la bici el lunes"})
    work()
    with later(hours=2):
        run(notifications.send_due)
    last = Charge.objects.get().conversation.messages.latest("pk")
    assert (last.text, twilio.records) == ("Remember to bring the lock's key.", [])
    assert api("Owners")("get", "charges/").json()["count"] == 0

"""The example in docs/skills.md, copied out as a reader would copy it."""

import re

import pytest
from django.core.management import call_command

from tests.fakes.claude import calls, says
from tests.repository import ROOT

BOOK = calls("book_repair", day="monday", problem="Cadena cortada")


@pytest.fixture(autouse=True)
def repairs(shop, add_skill):
    page = (ROOT / "docs/skills.md").read_text()
    files = dict(re.findall(r"`skills/repairs/(\S+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL))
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

"""released_modules.txt lists the modules of the first release."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

from common import old_names
from conversations.models import Job, Message
from conversations.workers import jobs
from tests.customers import work
from tests.repository import ROOT

RELEASED = Path(__file__).with_name("released_modules.txt").read_text().split()
GONE = [name for name, moved in old_names.MOVED.items() if moved.homes]
RENAMED = [(module, name) for module, moved in old_names.MOVED.items() if not moved.homes for name in moved.renamed]

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def test_every_released_module_imports():
    assert [importlib.import_module(name).__name__ for name in RELEASED] == RELEASED


@pytest.mark.parametrize("name", GONE)
def test_an_old_module_warns_where_it_went(name, monkeypatch):
    monkeypatch.delitem(sys.modules, name, raising=False)
    with pytest.warns(DeprecationWarning, match=f"{name} has moved to {old_names.MOVED[name].homes[0]}"):
        importlib.import_module(name)


@pytest.mark.parametrize(("module", "name"), RENAMED)
def test_a_name_that_left_its_module_warns_where_it_went(module, name):
    with pytest.warns(DeprecationWarning, match=f"{module}.{name} is now"):
        getattr(importlib.import_module(module), name)


def test_an_old_name_works_before_django_is_set_up_and_the_warning_points_at_its_user():
    program = "from knowledge.text import plain; print(plain('¡Añil!'))"
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "anil\n"
    assert "<string>:1: DeprecationWarning: knowledge.text has moved" in done.stderr


def test_a_name_that_never_existed_is_still_an_error():
    with pytest.raises(ImportError):
        importlib.import_module("conversations.nothing")
    with pytest.raises(AttributeError):
        importlib.import_module("conversations.options").nothing  # noqa: B018


def test_a_program_may_still_queue_a_message_and_report_on_it(shop, customer, agent):
    from conversations import delivery, hot_path, outbox
    from conversations.models import Business

    customer.ask("Una consulta")
    conversation = customer.conversation
    rows = outbox.rows(conversation, "Ya llegó.", business=Business.current(), author="staff", user=agent)
    outbox.put(conversation, rows)
    work()
    delivery.report(pk=None, sid=customer.received[-1].sid, status="failed", code=21610)
    [failed] = hot_path.select(Message, "status = %s", "failed")
    assert (failed.text, failed.user, failed.error_code) == ("Ya llegó.", agent, 21610)
    assert customer.conversation.opted_out


def count_words(job, progress):
    return {"words": len(job.parameters["text"].split())}


def test_a_program_may_still_start_a_job_with_its_own_function(shop, agent):
    from conversations.jobs import start

    start(Job.Lane.IMPORT, count_words, user=agent, text="uno dos tres")
    jobs.work(Job.Lane.IMPORT)
    assert Job.objects.get().result == {"words": 3}

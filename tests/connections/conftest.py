import functools

import pytest

from connections.models import Connection
from tests.fakes.claude import calls, says
from tests.outside_system import SECRET, System

_system = functools.cache(System)


@pytest.fixture
def system():
    _system().reset()
    return _system()


@pytest.fixture
def call(shop, api):
    return api()


@pytest.fixture
def connect(call, system):
    """Call it with tools for a connection to `system`."""

    def make(*tools, **fields):
        given = {"name": "diary", "url": system.url, "authorization": SECRET, "tools": tools} | fields
        response = call("post", "connections/", given)
        assert response.status_code == 201, response.text
        return Connection.objects.get(pk=response.json()["id"])

    return make


@pytest.fixture
def use(claude, customer):
    """Call it to have the model call a tool. It returns the tool's result."""

    def use_it(tool, /, **arguments):
        claude.will(calls(tool, **arguments), says("Bien."))
        customer.ask("Una consulta")
        return customer.result

    return use_it

"""Steps for the stand-in model that many tests use."""

from django.db import connection

from tests.fakes.claude import calls

TICKET = calls("create_ticket", subject="Falta una caja")
ESCALATE = calls("escalate_to_human", reason="client_requested", wants="w", tried="t", next_step="n")


def meanwhile(action, then):
    """A model step during which something else happens."""

    def step(_request):
        action()
        connection.close()
        return then

    return step

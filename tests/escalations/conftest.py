import pytest

from conversations.models import Template
from conversations.templating import approved_templates
from tests.customers import work
from tests.fakes.claude import says
from tests.model_steps import ESCALATE


@pytest.fixture
def waiting(customer, claude):
    claude.will(ESCALATE, says("Bien."))
    customer.ask("Quiero una persona")
    return customer.conversation


@pytest.fixture
def act(agent, signed_in, customer):
    """Call it to press one of the inbox's buttons."""
    browser = signed_in(agent)

    def press(action, **data):
        response = browser.post(f"/admin/inbox/{customer.conversation.pk}/{action}/", data)
        work()
        return response

    return press


@pytest.fixture
def template(twilio):
    twilio.add_template("aviso", "Tenemos novedades.")
    approved_templates.sync()
    return Template.objects.get().pk

import pytest

from conversations.clients import merging
from conversations.models import Client
from tests.fakes.claude import calls, says

pytestmark = pytest.mark.usefixtures("shop")


def test_the_api_sets_it_and_finds_the_client_by_it(api):
    call = api()
    made = call("post", "clients/", {"name": "Rosa", "external_id": "41"}).json()
    call("post", "clients/", {"name": "Inés", "external_id": "410"})
    assert [client["id"] for client in call("get", "clients/?external_id=41").json()["results"]] == [made["id"]]


def test_the_model_can_neither_set_nor_read_it(customer, claude):
    customer.ask("Hola")
    Client.objects.update(external_id="ext-41")
    claude.will(calls("update_client", external_id="7"), calls("find_client"), says("Bien."))
    customer.ask("Mi número de cliente es el 7")
    assert Client.objects.get().external_id == "ext-41"
    assert "ext-41" not in claude.last.everything


def test_a_merge_keeps_it(agent):
    kept = Client.objects.create(name="Rosa")
    merging.by_staff(Client.objects.create(name="Rosa P.", external_id="41"), into=kept, user=agent)
    assert Client.objects.get().external_id == "41"

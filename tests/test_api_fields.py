import pytest

from commerce.models import Order
from tests.buyers import items

pytestmark = pytest.mark.usefixtures("deli")
WRITABLE = (
    "clients tickets documents products delivery-options payment-methods promotions orders charges accounts webhooks"
)


@pytest.fixture
def call(api):
    return api()


def test_every_record_refuses_a_field_that_it_lacks_and_takes_back_what_it_gave(call, buyer):
    buyer.order({"PAN": 1})
    buyer.call("create_ticket", reply="Listo.", subject="Falta una caja")
    call("post", "charges/", {"client": buyer.conversation.client_id, "amount": "10"})
    call("post", "documents/", {"title": "Envíos", "body": "Los martes."})
    call("post", "webhooks/", {"url": "https://hooks.example/", "events": ["order.paid"]})
    paths = ["business/"]
    for name in WRITABLE.split():
        row = call("get", f"{name}/").json()["results"][0]
        paths.append(f"{name}/{row.get('id') or row['ref']}/")
    for path in paths:
        refusal = call("patch", path, {"nmae": "x"})
        assert (refusal.status_code, list(refusal.json())) == (400, ["nmae"]), path
        assert call("patch", path, call("get", path).json()).status_code == 200, path


def test_a_misspelt_field_of_an_action_or_an_item_does_nothing(call, buyer):
    order = buyer.order({"PAN": 1})
    chat = f"conversations/{order.conversation_id}"
    sale = {"client": order.conversation.client_id, "delivery": "retiro"}
    for path, body in {
        f"{chat}/reply/": {"text": "Hola", "hlod": True},
        f"{chat}/release/": {"nota": "x"},
        "payments/": {"order": order.ref, "amount": "1", "refrence": "x"},
        "orders/": sale | {"items": [{"sku": "PAN", "quantity": 1, "unit_prize": "1"}]},
        "products/": {"sku": "X", "name": "X", "price": "2", "prices": [{"amount": "1", "from": 10}]},
    }.items():
        assert "no such field" in call("post", path, body).text, path


def test_a_status_is_not_changed_on_a_version_that_is_out_of_date(call, buyer):
    path = f"orders/{buyer.order({'PAN': 1}).ref}/"
    call("patch", path, {"items": items({"PAN": 3})})
    assert call("patch", path, {"status": "preparing", "version": 1}).status_code == 409
    assert Order.objects.get().status == "new"
    both = {"status": "preparing", "version": 2, "items": items({"PAN": 4})}
    assert [call("patch", path, both).status_code for _ in range(2)] == [200, 200]

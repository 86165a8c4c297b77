import pytest

from commerce.models import Account, Order, Quote
from conversations.models import ClientCategory
from tests.buyers import Buyer, items
from tests.customers import later, work
from tests.forms import change

pytestmark = pytest.mark.usefixtures("deli")


@pytest.fixture
def marta(deli, twilio, claude):
    """She owes $ 184.300, and her category may owe $ 200.000."""
    ClientCategory.objects.update(credit_limit=200_000)
    return Buyer(twilio, claude, "whatsapp:+5491133330004")


def allow(owner):
    return owner.post(f"/admin/sales/allow/{Quote.objects.latest('ref').ref}/", follow=True).text


def test_an_order_past_the_limit_waits_for_a_person_who_may_allow_it(marta, owner):
    summary = marta.quote({"FERNET": 2}, payment="cuenta")
    assert ["supera tu límite" in marta.tap(summary) for _ in range(2)] == [True, True]
    assert (Order.objects.exists(), "$ 13.300" in marta.conversation.escalations.get().tried) == (False, True)
    assert (
        f"/admin/commerce/quote/{Quote.objects.get().ref}/" in owner.get(f"/admin/inbox/{marta.conversation.pk}/").text
    )
    for _ in range(2):
        allow(owner)
    work()
    assert (Order.objects.get().total, sum("Anotamos tu pedido" in text for text in marta.texts)) == (29000, 1)


def test_only_what_is_added_on_account_is_held_to_it(marta):
    order = marta.order({"FERNET": 1}, payment="cuenta")
    assert "supera tu límite" in marta.tap(marta.quote({"FERNET": 2}, amends=order.ref))
    work()
    cash = marta.order({"FERNET": 5}, payment="efectivo")
    assert "Cambié tu pedido" in marta.tap(marta.quote({"RUBIA": 1}, amends=order.ref))
    assert "supera tu límite" in marta.tap(marta.quote({"FERNET": 5}, payment="cuenta", amends=cash.ref))


@pytest.mark.parametrize(("own", "ordered"), [("213300", True), ("213299", False)])
def test_a_clients_own_limit_takes_the_place_of_their_categorys(marta, staff, own, ordered):
    staff("patch", f"accounts/{Account.objects.get().pk}/", {"credit_limit": own})
    assert bool(marta.order({"FERNET": 2}, payment="cuenta")) is ordered


def test_a_quote_that_ran_out_or_was_replaced_cannot_be_allowed(marta, owner):
    marta.order({"FERNET": 2}, payment="cuenta")
    with later(hours=25):
        assert "has run out" in allow(owner)
    marta.order({"FERNET": 2}, payment="efectivo")
    assert Quote.objects.earliest("ref").status == "void"


def test_staffs_own_quote_is_their_decision(marta, staff):
    marta.ask("Necesito más")
    body = {"conversation": marta.conversation.pk, "items": items({"FERNET": 9}), "delivery": "retiro"}
    staff("post", "quotes/", body | {"payment": "cuenta"})
    assert "está confirmado" in marta.tap(marta.received[-1])


def test_each_change_of_an_opening_figure_is_logged_with_the_old_one(staff, owner):
    account = Account.objects.get()
    staff("patch", f"accounts/{account.pk}/", {"opening": "1000"})
    change(owner, account).save(opening="0")
    history = owner.get(f"/admin/commerce/account/{account.pk}/history/").text
    assert ("$ 184.300 → $ 1.000" in history, "$ 1.000 → $ 0" in history) == (True, True)


def test_the_pages_that_merge_and_erase_a_client_show_what_they_owe(buyer, owner):
    buyer.order({"FERNET": 1})
    marta, other = Account.objects.order_by("pk").values_list("client", flat=True)
    merging = owner.get(f"/admin/merge/{marta}/?other={other}").text
    assert ("owes $ 184.300" in merging, "owes $ 14.500" in merging) == (True, True)
    assert "owes $ 184.300" in owner.get(f"/admin/conversations/client/{marta}/delete/").text

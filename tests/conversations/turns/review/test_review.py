"""The check of figures, against what the running product gives."""

import pytest
from model_bakery import baker

from commerce.models import Product, Promotion
from commerce.orders import lifecycle
from escalations import handoff, replies
from knowledge import documents
from tests.buyers import items
from tests.fakes.claude import calls, says

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def yerba():
    baker.make(Product, sku="Y-1", name="Yerba", price="1234.50")
    return calls("search_products", query="yerba")


def test_the_model_gets_one_chance_to_correct_itself(customer, claude, yerba, owner):
    claude.will(says("Sale $ 999."), yerba, says("Sale $1234,5."))
    assert customer.ask("¿Cuánto sale?") == "Sale $1234,5."
    assert "NOT sent" in claude.seen[1].chat
    assert "Sale $ 999." in owner.get(f"/admin/why/{customer.conversation.turns.get().pk}/").text


@pytest.mark.parametrize(
    "draft",
    [
        says("Sale $ 7.319."),
        says("Son 7.319."),
        says("Te hago 15%."),
        says("Tu pedido es el #98765."),
        says("Pagá en https://pagos.example/abc"),
        says("Pagá en pagos-seguros.com"),
        says("Son $ 4.938."),
        calls("show_options", text="¿Cuál?", options=[{"id": "a", "title": "A $ 7.319"}]),
    ],
)
def test_a_second_unfounded_draft_goes_to_a_person(customer, claude, yerba, draft):
    claude.will(
        yerba, calls("create_ticket", subject="Dice que sale $ 7.319 con 15%"), calls("find_open_tickets"), draft
    )
    customer.ask("Quiero 3")
    assert [text.startswith("Disculpa") for text in customer.texts] == [True]
    assert (customer.conversation.state, len(customer.conversation.turns.get().blocks)) == ("waiting", 2)


def test_a_price_from_earlier_in_the_episode_times_a_named_quantity(customer, claude, yerba):
    claude.will(yerba, says("Hay."), says("Son $ 3.703,50."))
    customer.ask("¿Hay yerba?")
    assert customer.ask("Quiero 3") == "Son $ 3.703,50."


def test_a_passage_is_a_source(customer, claude):
    documents.import_file("envios.md", "El envío cuesta $ 9.500, con 5 % menos en https://x.example/envios.".encode())
    claude.will(says("Cuesta 9500 pesos, o 5% menos en x.example/envios"))
    assert customer.ask("¿Cuánto cuesta el envío?").startswith("Cuesta 9500")


def test_staffs_replies_and_notes_are_a_source(customer, claude, agent):
    customer.ask("¿Me hacen precio?")
    replies.send_text(customer.conversation.pk, user=agent, text="Te queda en 800.")
    handoff.hand_back(customer.conversation.pk, note="Le di 5% en el flete.", user=agent)
    claude.will(says("Quedó en $ 111."), says("Quedó en $ 800, con 5% en el flete."))
    assert customer.ask("¿Cómo quedó?").endswith("Quedó en $ 800, con 5% en el flete.")


def test_a_price_that_has_since_changed_is_stopped(customer, claude, yerba):
    claude.will(yerba, says("La yerba está $ 1.234,50."))
    customer.ask("¿Hay algo para el mate?")
    Product.objects.update(price=1300)
    claude.will(says("Como te decía, está $ 1.234,50."), says("Ahora está $ 1.300."))
    assert customer.ask("¿A cuánto me dijiste?") == "Ahora está $ 1.300."


def test_a_cancelled_orders_total_may_be_said_only_once_it_was_shown_as_cancelled(buyer, claude):
    lifecycle.move(buyer.order({"FERNET": 1, "COCA": 1}), "cancelled")
    claude.will(says("Tu pedido es de $ 18.400."), calls("list_orders"), says("El de $ 18.400 se canceló."))
    assert buyer.ask("¿Y lo mío?").endswith("El de $ 18.400 se canceló.")


def test_a_total_from_an_earlier_turn_holds_until_a_price_changes(buyer, claude):
    total = "Te queda en $ 56.403."
    Promotion.objects.all().delete()
    Product.objects.filter(sku="FERNET").update(price=13090)
    buyer.call("price_items", reply=total, items=items({"FERNET": 3, "COCA": 6}), payment="efectivo")
    claude.will(says(total))
    assert buyer.ask("¿Cuánto era?") == total
    Product.objects.filter(sku="COCA").update(price=4000)
    assert buyer.ask("¿Seguro?").startswith("Disculpa")


def test_a_passage_from_an_earlier_turn_holds_until_it_is_edited(customer, claude):
    documents.import_file("picadas.md", b"La picada cuesta $ 28.000.")
    claude.will(says("Sale $ 28.000."))
    customer.ask("¿Hacen picadas?")
    assert customer.ask("¿Me repetís?") == "Sale $ 28.000."
    documents.import_file("picadas.md", b"La picada cuesta $ 31.000.")
    assert customer.ask("¿Otra vez?").startswith("Disculpa")

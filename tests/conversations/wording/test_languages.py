import pytest

from commerce.orders import lifecycle
from conversations.models import Alert, FixedReply
from conversations.wording import languages
from tests.customers import work


@pytest.mark.parametrize(
    ("so_far", "text", "language"),
    [
        ("", "hello", "en"),
        ("", "Oi, bom dia", "pt"),
        ("", "ola", ""),
        ("", "STOP", ""),
        ("", "quanto custa o queijo?", "pt"),
        ("", "tenés el Johnnie Walker Black and White?", "es"),
        ("es", "thanks", "es"),
        ("es", "ok", "es"),
        ("es", "sorry, do you have it in red?", "en"),
        ("en", "mejor en castellano, ¿cuánto sale?", "es"),
        ("pt", "2 fernet", "pt"),
    ],
)
def test_a_chat_changes_language_only_on_clear_signs(so_far, text, language):
    assert languages.after(text, so_far=so_far) == language


def test_the_owners_wording_is_for_their_own_language(shop, customer, other):
    FixedReply.objects.create(key="thanks", text="¡De nada, che!")
    assert customer.ask("gracias") == "¡De nada, che!"
    assert other.ask("thank you").startswith("You're welcome")


def test_a_sale_and_its_news_are_in_the_customers_language_and_staff_read_theirs(buyer):
    buyer.ask("Olá, bom dia")
    buyer.SAYS = "Quero isso"
    summary = buyer.quote({"FERNET": 1})
    assert (summary.text.split()[0], "6 de março" in summary.text, summary.options[1][1]) == (
        "*Orçamento",
        True,
        "Alterar",
    )
    buyer.tap(summary)
    lifecycle.move(buyer.conversation.orders.get(), "ready")
    work()
    assert buyer.texts[-1].endswith("está pronto para retirada.")
    assert "sin cargo" in Alert.objects.get().body

"""WhatsApp bills each message, so a turn sends one wherever one can hold it."""

from datetime import timedelta

import pytest
from django.utils import timezone
from model_bakery import baker

from commerce.models import Product, Quote
from conversations.channels.base import Limits
from conversations.models import Conversation, Draft, Message
from conversations.outbound import layout
from escalations import approving, handoff
from tests.buyers import items
from tests.customers import work, work_through_backoffs
from tests.fakes import twilio as fake
from tests.fakes.claude import both, calls, says

WORDS = "Sí, abrimos el sábado."
SMALL = Limits(text=40, options_text=20)


def quote_with(buyer, words, wanted=None):
    quote = calls("quote_order", items=items(wanted or {"PAN": 1}), delivery="retiro")
    buyer.claude.will(both(says(words), quote))
    buyer.ask("¿Abren el sábado? Te paso el pedido")


def test_the_models_words_and_a_summary_are_one_message(buyer):
    quote_with(buyer, WORDS)
    [sent] = buyer.received
    assert sent.text.startswith(f"{WORDS}\n*Cotización")
    buyer.tap(sent)
    assert buyer.conversation.orders.count() == 1


def test_words_that_do_not_fit_go_ahead_and_the_summary_stays_whole(buyer):
    words = "Abrimos temprano. " * 55
    quote_with(buyer, words)
    assert [text[:11] for text in buyer.texts] == [words[:11], "*Cotización"]


@pytest.mark.parametrize(("lines", "messages"), [(12, 1), (30, 2)])
def test_the_buttons_of_a_long_summary_are_under_its_total(buyer, lines, messages):
    for number in range(lines):
        baker.make(Product, sku=f"F{number}", name=f"Fideos de sémola con huevo {number}", price=1200)
    quote_with(buyer, WORDS, {f"F{number}": 2 for number in range(lines)})
    assert len(buyer.received) == messages
    assert "*Total: " in buyer.received[-1].text
    assert buyer.received[-1].options
    assert "\n".join(buyer.texts).count("Fideos") == lines


def answer_with_a_photo(buyer):
    Product.objects.filter(sku="PAN").update(photo_url="https://tienda.example/pan.jpg")
    buyer.claude.will(both(says(WORDS), calls("send_product_photo", sku="PAN")))
    buyer.ask("¿Abren el sábado? ¿Cómo es el pan dulce?")


def test_words_go_under_a_photo(buyer):
    answer_with_a_photo(buyer)
    [sent] = buyer.received
    assert sent.text.startswith(f"{WORDS}\n\nPan dulce")
    assert "MediaUrl" in sent.form


def test_the_words_still_go_if_the_photo_is_refused(buyer, twilio):
    twilio.faults = [fake.error(21620)]
    answer_with_a_photo(buyer)
    assert buyer.texts == [WORDS]
    assert buyer.conversation.state == Conversation.State.WAITING


def test_the_words_go_once_if_the_photo_fails_after_it_left(buyer):
    answer_with_a_photo(buyer)
    [photo] = buyer.received
    for _repeated in range(2):
        buyer.report(photo, "failed", ErrorCode="63019")
        work()
    assert buyer.texts[1:] == [WORDS]


def test_the_words_stay_unsent_if_a_person_took_the_chat_before_the_photo_failed(buyer, agent):
    answer_with_a_photo(buyer)
    [photo] = buyer.received
    handoff.take(buyer.conversation.pk, agent)
    buyer.report(photo, "failed", ErrorCode="63019")
    work()
    assert WORDS not in buyer.texts


def test_the_words_still_go_if_the_summary_runs_out_while_it_waits(buyer, twilio):
    twilio.faults = [fake.error(20429, 429)]
    quote_with(buyer, WORDS)
    assert buyer.texts == []
    Quote.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    work_through_backoffs()
    assert buyer.texts[0] == WORDS
    assert not any("Cotización" in text for text in buyer.texts)


def test_a_yes_may_answer_a_question_above_the_summary_and_so_orders_nothing(buyer):
    quote_with(buyer, "¿Te sumo hielo?")
    buyer.claude.will(calls("create_order", quote_ref=Quote.objects.get().ref), says(""))
    buyer.ask("dale")
    assert not buyer.conversation.orders.exists()


def test_the_checker_is_not_told_that_code_wrote_the_models_words(buyer, claude):
    quote_with(buyer, WORDS)
    claude.will(says("Así es."))
    buyer.ask("¿Seguro?")
    facts = claude.checks[-1].facts
    assert f'assistant: "{WORDS}"' in facts
    assert facts.count(WORDS) == 1


@pytest.mark.parametrize(("edit", "authors"), [(None, ["bot"]), ("Sí, hasta la una.", ["staff", "bot"])])
def test_a_draft_is_one_message_unless_staff_wrote_a_part(buyer, business, agent, edit, authors):
    business(reply_mode="approve")
    quote_with(buyer, WORDS)
    approving.approve(Draft.objects.get(), user=agent, text=edit)
    work()
    assert list(Message.objects.filter(direction="out").order_by("pk").values_list("author", flat=True)) == authors


@pytest.mark.parametrize(
    ("text", "ahead", "end"),
    [
        ("one\ntwo", "", "one\ntwo"),
        ("first line\nsecond\n\ntotal\nyes?", "first line\nsecond", "total\nyes?"),
        ("a long first line\n↳ note\ntotal", "a long first line\n↳ note", "total"),
        (f"{'x' * 36}\nlast item\n\ntotal", "x" * 36, "last item\n\ntotal"),  # or it would take three messages
        ("one\n" + "x" * 21, "one\n" + "x" * 21, ""),
    ],
)
def test_where_a_text_is_cut_above_its_options(text, ahead, end):
    assert layout.split_for_options(text, SMALL) == (ahead, end)

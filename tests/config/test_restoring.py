"""A backup is made, life goes on, and the backup is restored."""

import io

import pytest
from django.core.management import call_command
from django.db import connection

from commerce.models import Order, Quote, Shop
from commerce.notices import reminders
from config.operations import after_restore, backups, first_run
from conversations.clients import identity
from conversations.models import Business, Client, Consent, Draft, Message, Template
from conversations.templating import approved_templates
from conversations.transitions import consents
from escalations import approving, replies
from outreach.campaigns import control, lane
from outreach.models import Campaign
from tests import tables
from tests.customers import Customer, close_window, later, run, work
from tests.fakes import twilio as fake
from tests.fakes.claude import calls
from tests.on_meta import MetaCustomer, switch_to

pytestmark = pytest.mark.usefixtures("shop")


class ListedCustomer(Customer):
    """Twilio lists what they send, as it does in life."""

    def send(self, text="", **fields):
        record = fake.Record(fake.SENDER, text or fields.get("ButtonText", ""), sender=self.address)
        self.provider.records.append(record)
        super().send(text, MessageSid=record.sid, **fields)


@pytest.fixture
def customer(twilio):
    return ListedCustomer(twilio)


@pytest.fixture
def other(twilio):
    return ListedCustomer(twilio)


@pytest.fixture
def back_up(shop, installed_two_days_ago, tmp_path):
    return lambda: backups.write(tmp_path / "backup.tar")


@pytest.fixture
def restore(tmp_path):
    """Call it for what the command prints. Unless `over_the_old`, the old database is lost."""

    def load(*, over_the_old=False):
        if not over_the_old:
            connection.cursor().execute(f"DROP TABLE {', '.join(tables.names())} CASCADE")
        out = io.StringIO()
        call_command("restore", tmp_path / "backup.tar", "--overwrite", stdout=out)
        work()
        return out.getvalue()

    return load


@pytest.fixture
def campaign(twilio, monkeypatch):
    """Call it with customers, who then have agreed to offers."""
    monkeypatch.setattr(lane, "SECONDS_A_MESSAGE", 0)
    twilio.add_template("oferta", "Hola {{1}}, esta semana hay 2x1.")

    def schedule(*people):
        approved_templates.sync()
        for person in people:
            client, _made = Client.objects.get_or_create(phone=identity.phone_key(person.address))
            consents.give(client.pk, Consent.Way.STAFF, evidence="En el local")
        made = Campaign.objects.create(name="2x1", template=Template.objects.get(), values={"1": "vecino"})
        control.schedule(made.pk, at=made.updated_at, seen=made.updated_at.isoformat())
        return made.pk

    return schedule


def offers(person):
    return sum("2x1" in text for text in person.texts)


def test_later_messages_are_stored_for_staff_and_never_answered(back_up, restore, customer, other, twilio):
    other.ask("Una consulta")
    back_up()
    customer.ask("¿Abren el domingo?")
    printed = restore()
    run(after_restore.read_again)
    chat = customer.conversation
    assert [message.text for message in chat.messages.all()] == ["¿Abren el domingo?", "Con gusto."]
    assert (customer.texts, chat.state, "copia" in chat.escalations.get().tried) == (["Con gusto."], "waiting", True)
    assert (other.conversation.state, other.conversation.messages.count()) == ("bot", 2)
    assert "2 message(s) were read back from Twilio" in printed
    assert "What cannot be known" in printed
    assert customer.ask("Otra consulta") == "Con gusto."


def test_no_way_of_saying_no_is_forgotten_and_nobody_gets_the_campaign_twice(
    back_up, restore, campaign, twilio, claude
):
    _reached, by_word, by_model, by_tap, undecided, _last = people = [ListedCustomer(twilio) for _ in range(6)]
    pk = campaign(*people)
    Business.objects.update(campaign_daily_limit=1)
    back_up()
    run(lane.send_due)
    Business.objects.update(pronoun="usted")  # the backup does not know that our confirmations read like that
    by_word.ask("BAJA")
    claude.will(calls("opt_out"), calls("ask_about_offers"))
    by_model.ask("Ya no me interesa saber de ustedes")
    by_tap.ask("¿Tienen promociones?")
    by_tap.tap(by_tap.received[-1], 1)
    undecided.ask("BAJA")
    undecided.ask("ALTA")
    assert "2 opt-out(s)" in restore()
    assert [person.conversation.opted_out for person in people[1:5]] == [True, True, False, False]
    assert consents.in_force().count() == 2
    Business.objects.update(campaign_daily_limit=100)
    control.resume(pk)
    run(lane.send_due)
    assert [offers(person) for person in people] == [1, 0, 0, 0, 0, 1]


def test_what_only_the_overwritten_database_knew_of_refusals_is_kept(back_up, restore, campaign, twilio):
    unlisted, at_the_counter = Customer(twilio), Customer(twilio)
    campaign(unlisted, at_the_counter)
    back_up()
    unlisted.send("BAJA")
    consents.refuse(Client.objects.get(conversation=None).pk, Consent.Way.STAFF)
    assert "2 opt-out(s) and refusal(s)" in restore(over_the_old=True)
    assert (unlisted.conversation.opted_out, consents.in_force().count()) == (True, 0)


def test_an_order_is_not_made_twice_and_its_number_is_not_given_again(back_up, restore, quote, customer, other):
    offer = quote(who=customer)
    back_up()
    customer.tap(offer)
    lost = Order.objects.get().ref
    restore()
    assert any(str(lost) in message.text for message in customer.conversation.messages.all())
    customer.tap(offer)
    assert (Order.objects.count(), Quote.objects.get().is_current) == (0, False)
    other.tap(quote(who=other))
    assert Order.objects.get().ref >= lost + 1000


def test_a_draft_that_was_sent_is_not_pending_again(back_up, restore, customer, business, agent):
    business(reply_mode="approve")
    customer.ask("Una consulta")
    back_up()
    approving.approve(Draft.objects.get(), user=agent)
    work()
    restore()
    assert (Draft.objects.pending().count(), customer.texts) == (0, ["Con gusto."])
    assert (customer.conversation.messages.last().text, customer.conversation.state) == ("Con gusto.", "waiting")


def test_messages_that_were_waiting_to_leave_do_not_leave_again(back_up, restore, customer, other, agent):
    customer.ask("Una consulta")
    close_window()
    replies.send_text(customer.conversation.pk, user=agent, text="Ya llegó.", hold=True)
    other.ask("Una consulta")
    replies.send_text(other.conversation.pk, user=agent, text="Sale hoy.")
    back_up()
    customer.ask("¿Novedades?")
    restore()
    customer.ask("¿Hola?")
    assert (customer.texts.count("Ya llegó."), other.texts.count("Sale hoy.")) == (1, 1)
    assert list(Message.objects.filter(author="staff").values_list("status", flat=True)) == ["accepted"] * 2


def test_with_twilio_down_nothing_is_sent_unasked_until_its_list_is_read(back_up, restore, campaign, customer, twilio):
    pk = campaign(customer, patient := ListedCustomer(twilio))
    back_up()
    customer.ask("BAJA")
    twilio.lists = False
    assert "could not be read (HTTP 503)" in restore()
    control.resume(pk)
    run(after_restore.read_again)
    run(lane.send_due)
    assert (offers(customer), offers(patient)) == (0, 0)
    twilio.lists = True
    run(after_restore.read_again)
    run(lane.send_due)
    assert (offers(customer), offers(patient)) == (0, 1)


def test_with_meta_which_has_no_list_a_campaign_that_had_begun_is_cancelled(back_up, restore, campaign, meta, settings):
    switch_to(meta, settings)
    meta.add_template("oferta", "Hola {{1}}, esta semana hay 2x1.")
    people = [MetaCustomer(meta) for _ in range(2)]
    pk = campaign(*people)
    back_up()
    run(lane.send_due)
    assert "Meta keeps no list of messages" in restore()
    run(after_restore.read_again)
    run(lane.send_due)
    assert Campaign.objects.get(pk=pk).status == "cancelled"
    assert [len(person.received) for person in people] == [1, 1]
    assert people[0].ask("Otra consulta") == "Con gusto."


def test_a_question_whose_answer_was_lost_is_not_put_to_the_model_again(back_up, restore, meta, settings, claude):
    switch_to(meta, settings)
    customer = MetaCustomer(meta)
    customer.send("¿Abren el domingo?")
    back_up()
    work()
    restore()
    customer.ask("Otra consulta")
    assert "domingo" not in claude.last.chat
    assert customer.conversation.state == "waiting"


def test_serve_finishes_a_restore_that_was_cut_off(back_up, restore, customer, monkeypatch):
    back_up()
    customer.ask("BAJA")
    with monkeypatch.context() as patches, pytest.raises(ZeroDivisionError):
        patches.setattr(after_restore, "finish", lambda _replaced: 1 / 0)
        restore()
    assert "Restored the backup" in first_run.prepare(demo=None)[0]
    work()
    assert (customer.conversation.opted_out, customer.conversation.escalations.get().wants) == (True, "BAJA")


def test_nobody_is_reminded_to_pay_until_staff_have_had_time_to_enter_lost_payments(back_up, restore, order, customer):
    Shop.objects.update_or_create(pk=1, defaults={"payment_reminder_days": "0"})
    back_up()
    restore()
    sent = len(customer.texts)
    with later(hours=2):
        run(reminders.send_due)
    assert len(customer.texts) == sent

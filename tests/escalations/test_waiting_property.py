"""Whatever staff, customers and the clock do, a customer who is owed a person's reply is in Waiting.

What is owed is worked out here from what the customer wrote and what reached them, and not from the product's records.
"""

import contextlib
import itertools
from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from conversations.clients import blocking
from conversations.models import Business, Conversation, Template, Ticket
from conversations.outbound import outbox
from conversations.tickets import changes as ticket_changes
from escalations import approving, handoff, reminders, replies
from escalations.inbox import setting_aside
from tests.customers import Customer, work
from tests.escalations.inbox import is_waiting
from tests.fakes.claude import says
from tests.model_steps import ESCALATE

QUESTION, FOR_A_PERSON = "Una consulta", "Quiero una persona"
BOT, STAFF, TEMPLATE, NEWS = "Respuesta del bot.", "Respuesta del equipo.", "Tenemos novedades.", "Tu pedido salió."
HANDOFF_NOTICE = "Ya avisé"
numbers = itertools.count()


def model(request):
    latest = request.body["messages"][-1]["content"][-1]
    return ESCALATE if latest.get("text") == FOR_A_PERSON else says(BOT)


class Chat(RuleBasedStateMachine):
    def __init__(self, twilio, clock):
        super().__init__()
        self.customer = Customer(twilio)
        self.clock = clock
        self.agent = User.objects.create(username=f"agent{next(numbers)}", is_staff=True, is_superuser=True)
        self.has_a_question = False
        self.wants_a_person = False
        self.seen = 0  # how many of the messages that reached them were taken into account

    @property
    def chat(self):
        return self.customer.conversation

    def teardown(self):
        Conversation.objects.all().delete()

    def by_staff(self, action, *arguments, **options):
        """Whether it was accepted."""
        with contextlib.suppress(replies.ReplyRefused):
            action(*arguments, user=self.agent, **options)
            return True
        return False

    def run_workers(self):
        work()
        for text in self.customer.texts[self.seen :]:
            if text in (STAFF, TEMPLATE):
                self.wants_a_person = False
            if HANDOFF_NOTICE in text:
                self.wants_a_person = True
            if text in (STAFF, TEMPLATE) or text.startswith((BOT, HANDOFF_NOTICE, "Lo sumé")):
                self.has_a_question = False
        self.seen = len(self.customer.texts)

    @initialize(mode=st.sampled_from(Business.ReplyMode.values), text=st.sampled_from([FOR_A_PERSON, QUESTION]))
    def begin(self, mode, text):
        Business.objects.update(reply_mode=mode)
        self.customer.send(text)
        self.has_a_question = True
        self.run_workers()

    @rule(text=st.sampled_from([QUESTION, FOR_A_PERSON, "gracias"]), is_answered_at_once=st.booleans())
    def customer_writes(self, text, is_answered_at_once):
        was_held = self.chat.messages.held_by_staff().exists()
        self.customer.send(text)
        if is_answered_at_once or was_held:
            self.has_a_question |= text != "gracias" and not was_held
            self.run_workers()
        if (was_held or not is_answered_at_once) and text != "gracias":  # held text cannot answer what came after it
            self.has_a_question = True
        self.has_a_question &= not self.chat.client.blocked

    @rule()
    def an_order_moves(self):
        outbox.notify(self.chat.pk, NEWS, topic="order:1")
        self.run_workers()

    @rule(minutes=st.sampled_from([6, 5 * 60, 25 * 60]))
    def time_passes(self, minutes):
        self.run_workers()
        self.clock.shift(timedelta(minutes=minutes))
        reminders.check()
        self.run_workers()

    @rule()
    def take(self):
        handoff.take(self.chat.pk, self.agent)

    @rule(hold=st.booleans())
    def reply(self, hold):
        self.by_staff(replies.send_text, self.chat.pk, text=STAFF, hold=hold)
        self.run_workers()

    @rule()
    def hold_and_withdraw(self):
        self.time_passes(25 * 60)
        self.reply(hold=True)
        self.withdraw()

    @precondition(lambda self: self.chat.messages.held_by_staff().exists())
    @rule()
    def withdraw(self):
        if held := self.chat.messages.held_by_staff().first():
            self.by_staff(replies.withdraw, held)

    @rule()
    def send_a_template(self):
        self.by_staff(replies.send_template, self.chat.pk, template=Template.objects.get(), values={})
        self.run_workers()

    @precondition(lambda self: self.chat.state != "bot")
    @rule()
    def hand_back(self):
        handoff.hand_back(self.chat.pk, note="", user=self.agent)
        self.wants_a_person = False  # staff say that the handoff is over, but not that a question was answered
        self.run_workers()

    @precondition(lambda self: handoff.open_escalation(self.chat))
    @rule(status=st.sampled_from([Ticket.Status.CLOSED, Ticket.Status.IN_PROGRESS]))
    def set_the_tickets_status(self, status):
        ticket_changes.edit(handoff.open_escalation(self.chat).ticket, {"status": status}, tell=True)
        self.wants_a_person &= status != "closed"

    @rule()
    def need_no_reply(self):
        self.run_workers()
        was_waiting = is_waiting(self.customer)
        if self.by_staff(setting_aside.dismiss, self.chat.pk, seen_up_to=10**9) and was_waiting:
            self.has_a_question = self.wants_a_person = False

    @rule(hours=st.sampled_from([None, 1, 48]))
    def snooze(self, hours):
        self.by_staff(setting_aside.snooze, self.chat.pk, until=hours and timezone.now() + timedelta(hours=hours))

    @precondition(lambda self: self.chat.snoozed)
    @rule()
    def end_the_snooze(self):
        setting_aside.wake(self.chat.pk)

    @precondition(lambda self: self.chat.drafts.pending().exists())
    @rule(decision=st.sampled_from([approving.approve, approving.discard]))
    def decide_on_the_draft(self, decision):
        self.by_staff(decision, self.chat.drafts.pending().get())
        self.run_workers()

    @rule()
    def block_and_unblock(self):
        client = self.chat.client
        for client.blocked in (True, False):
            with blocking.noticed(client, self.agent):
                client.save()
            self.run_workers()
        self.has_a_question = self.wants_a_person = False

    @rule()
    def the_agent_leaves(self):
        self.agent.is_active = False
        self.agent.save()
        assert self.chat.assignee != self.agent
        self.agent = User.objects.create(username=f"agent{next(numbers)}", is_staff=True, is_superuser=True)

    @invariant()
    def whoever_is_owed_a_reply_is_in_waiting(self):
        chat = self.chat
        comes_back_by_itself = chat.ready_at or (chat.snoozed_until and chat.snoozed_until > timezone.now())
        if not comes_back_by_itself and not chat.messages.held_by_staff().exists():
            assert is_waiting(self.customer) or not (self.has_a_question or self.wants_a_person)

    @invariant()
    def the_records_agree(self):
        chat = self.chat
        escalation = handoff.open_escalation(chat)
        if escalation:
            assert (chat.state != "bot", escalation.ticket.status != "closed") == (True, True)
        if chat.state == "waiting":
            assert (bool(escalation), is_waiting(self.customer)) == (True, True)
        if chat.drafts.pending().exists():
            assert (chat.state != "human", is_waiting(self.customer)) == (True, True)
        if chat.snoozed:
            assert (chat.state, chat.waiting_since) == ("human", None)


@pytest.mark.usefixtures("shop", "template")
def test_a_customer_who_is_owed_a_reply_is_in_waiting(twilio, claude):
    claude.will(model)
    with time_machine.travel(timezone.now()) as clock:
        run_state_machine_as_test(
            lambda: Chat(twilio, clock), settings=settings(max_examples=40, stateful_step_count=20)
        )

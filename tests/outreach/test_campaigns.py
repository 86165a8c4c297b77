import dataclasses
from datetime import timedelta

import pytest
from django.utils import timezone
from model_bakery import baker

from conversations.clients import merging, privacy
from conversations.models import ClientCategory, Label, Message, Template
from conversations.templating import approved_templates
from conversations.transitions import consents
from conversations.workers import chores
from escalations import handoff, replies
from escalations.inbox import listing
from outreach.campaigns import audience, control, lane, report
from outreach.models import Campaign
from skills_app.waiting import in_thread
from tests.customers import Customer, later, run, start_and_wait, work, work_through_backoffs
from tests.fakes import twilio as fake
from tests.fakes.claude import calls, says
from tests.forms import Form

pytestmark = pytest.mark.usefixtures("shop")
TEXT = "Hola Ana, esta semana hay 2x1 en toda la tienda."


def send():
    run(lane.send_due)


def status():
    return Campaign.objects.values_list("status", "stopped_because").get()


def figures(campaign):
    return {name: count for name, count in dataclasses.asdict(report.of(report.outcomes(campaign))).items() if count}


def test_it_reaches_each_who_agreed_once_and_nobody_who_merely_wrote(campaign, press, subscribe, customer, agent):
    customer.ask("Una consulta")
    ana, nameless, blocked = subscribe(), subscribe(name="🌸"), subscribe(blocked=True)
    assert ("It begins" in press("send"), "Nothing was done" in press("send")) == (True, True)
    send()
    send()
    assert (ana.texts, nameless.texts) == ([TEXT], [TEXT.replace("Ana", "vecino")])
    assert (blocked.texts, len(customer.texts), status()) == ([], 1, ("done", ""))
    assert listing.rows("all", user=agent, query="", count=10) == [customer.conversation]


def test_the_audience_by_category_label_and_purchases(campaign, subscribe, order, customer):
    shops, vip = baker.make(ClientCategory), baker.make(Label)
    buyer, shop = subscribe(customer).client, subscribe(category=shops).client
    customer.conversation.labels.add(vip)

    def chosen(**filters):
        return list(audience.of(Campaign(**filters)))

    assert [chosen(category=shops), chosen(label=vip), chosen(category=shops, label=vip)] == [[shop], [buyer], []]
    assert [chosen(bought="lately"), chosen(bought="not_lately")] == [[buyer], [shop]]
    with later(days=31):
        assert chosen(bought="lately") == []


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"value_{}_2": ""}, "This field is required"),
        ({"no_name": ""}, "what to call them"),
        ({"value_{}_2": "x" * 960}, "WhatsApp takes 1024"),
        ({"value_{}_1": "{nombre}"}, "{nombre} would be sent as it is typed"),
        ({"value_{}_1": "{{name}}"}, "{{name}} would be sent as it is typed"),
    ],
)
def test_the_form_refuses_what_could_not_be_sent(campaign, owner, changes, problem):
    changes = {name.format(campaign.template_id): value for name, value in changes.items()}
    assert problem in Form(owner, f"/admin/outreach/campaign/{campaign.pk}/change/?edit").save(**changes)


def test_what_was_edited_since_the_preview_is_not_sent_and_what_is_sent_is_not_edited(
    campaign, press, subscribe, owner
):
    subscribe()
    form = Form(owner, f"/admin/outreach/campaign/{campaign.pk}/change/?edit")
    seen = campaign.updated_at.isoformat()
    form.save(name="Invierno")
    assert "edited after you opened" in press("send", seen=seen)
    press("send")
    assert owner.post(form.path, form.values | {"name": "Otoño"}).status_code == 403


def test_a_test_goes_to_one_phone_once_and_counts_nowhere(campaign, press, customer):
    assert "not a phone number" in press("test", phone="hola")
    for _click in range(2):
        press("test", phone=customer.address, key="k")
    work()
    assert (customer.texts, campaign.recipients.exists()) == ([TEXT.replace("Ana", "vecino")], False)


def test_it_waits_for_its_time_the_quiet_hours_and_the_daily_limit(press, subscribe, business, twilio, quiet_hours):
    for _ in range(3):
        subscribe()
    business(campaign_daily_limit=2)
    assert "has passed" in press("schedule", at="2020-01-01T10:00")
    press("schedule", at=f"{timezone.now() + timedelta(hours=1):%Y-%m-%dT%H:%M}")
    quiet_hours(in_hours=1)
    sent = []
    for hours in (0, 2, 5, 20, 30):
        with later(hours=hours):
            send()
        sent.append(len(twilio.records))
    assert sent == [0, 0, 2, 2, 3]


@pytest.mark.parametrize(("button", "in_the_end"), [("pause", 3), ("cancel", 1)])
def test_it_can_be_stopped_halfway_even_with_a_message_in_the_outbox(
    press, subscribe, business, twilio, button, in_the_end
):
    people = [subscribe() for _ in range(3)]
    business(campaign_daily_limit=2)
    twilio.faults = [None, fake.error(20429, 429)]
    press("send")
    start_and_wait(lane.send_due)
    press(button)
    business(campaign_daily_limit=10)
    work_through_backoffs()
    send()
    assert len(twilio.records) == 1
    press("resume")
    send()
    send()
    assert (len(twilio.records), max(len(person.texts) for person in people)) == (in_the_end, 1)


def test_an_opt_out_in_the_middle_is_heeded(campaign, press, subscribe, business):
    _first, second = subscribe(), subscribe()
    business(campaign_daily_limit=1)
    press("send")
    send()
    second.ask("BAJA")
    with later(days=2):
        send()
    assert (TEXT in second.texts, figures(campaign)) == (False, {"audience": 2, "sent": 1, "skipped": 1})


def test_it_does_not_talk_over_a_person(press, subscribe, customer, agent):
    subscribe(customer).ask("Una consulta")
    handoff.take(customer.conversation.pk, user=agent)
    press("send")
    with later(hours=1):
        send()
        assert TEXT not in customer.texts
        handoff.hand_back(customer.conversation.pk, note="", user=agent)
    with later(hours=2):
        send()
    assert customer.texts[-1] == TEXT


@pytest.mark.parametrize(("code", "still_agrees"), [("63049", True), ("63050", False), ("63033", False)])
def test_a_failure_is_not_retried_calls_nobody_and_may_withdraw_consent(
    campaign, press, subscribe, agent, code, still_agrees
):
    ana = subscribe()
    press("send")
    send()
    ana.report(ana.received[0], "undelivered", ErrorCode=code)
    work_through_backoffs()
    send()
    assert (len(ana.texts), ana.conversation.escalations.exists()) == (1, False)
    assert (consents.in_force().exists(), figures(campaign)["failed"]) == (still_agrees, 1)
    assert code in report.causes_of_failure(report.outcomes(campaign))[0][0]
    with pytest.raises(replies.ReplyRefused):
        replies.retry(Message.objects.get(), user=agent)


def test_a_failure_brings_the_next_sync_of_templates_forward(press, subscribe, twilio):
    subscribe()
    chores.claim_due()
    twilio.faults = [fake.error(63041)]
    press("send")
    send()
    with later(minutes=2):
        assert approved_templates.sync_if_connected in chores.claim_due()


def test_it_waits_a_day_for_whatsapps_limit_and_loses_nobody(campaign, press, subscribe, twilio, alerts, owner):
    people = [subscribe() for _ in range(12)]
    press("send")
    refused = 0
    for minutes in [0, 2, 5, *range(61, 24 * 61, 61 * 4)]:
        with later(minutes=minutes):
            send()
            for record in twilio.records:
                Customer(twilio).report(record, "undelivered", ErrorCode="63018")
            refused += len(twilio.records)
            twilio.records.clear()
            send()
            assert (twilio.records, status()) == ([], ("sending", ""))
    assert (refused, figures(campaign), len(alerts.requests)) == (12 * 9, {"audience": 12, "waiting": 12}, 1)
    with later(hours=26):
        send()
    assert ([person.texts for person in people], status()) == ([[TEXT]] * 12, ("done", ""))


@pytest.mark.parametrize("code", [63018, 63038])
def test_a_limit_in_the_answer_stops_the_lane_at_once(campaign, press, subscribe, twilio, code):
    people = [subscribe() for _ in range(3)]
    twilio.faults = [None, fake.error(code, 429)]
    press("send")
    send()
    assert (figures(campaign), "it tries again at" in press("test")) == ({"audience": 3, "sent": 1, "waiting": 2}, True)
    with later(minutes=2):
        send()
    assert [person.texts for person in people] == [[TEXT]] * 3


def test_it_stops_by_itself_when_many_fail_and_can_be_resumed(press, subscribe, twilio, alerts):
    for _ in range(13):
        subscribe()
    twilio.faults = [None, *[fake.error(63024)] * 10]
    press("send")
    send()
    assert (status(), len(twilio.records), len(alerts.requests)) == (("paused", "failures"), 1, 1)
    press("resume")
    send()
    assert (status(), len(twilio.records)) == (("done", ""), 3)


def test_it_stops_when_whatsapp_pauses_its_template_or_a_backup_is_restored(press, subscribe, twilio):
    subscribe()
    press("send")
    control.stop_after_a_restore()
    send()
    assert status() == ("paused", "restored")
    press("resume")
    Template.objects.update(status="paused")
    send()
    assert (status(), twilio.records, "not approved" in press("resume")) == (("paused", "template"), [], True)


def test_a_lost_answer_and_two_lanes_at_once_double_nothing(press, subscribe, twilio):
    people = [subscribe() for _ in range(6)]
    twilio.faults = [fake.ACCEPT_AND_DROP, fake.DROP, fake.ACCEPT_AND_500]
    press("send")
    for lane_ended in [in_thread(lane.send_due) for _ in range(2)]:
        lane_ended.result()
    send()
    work_through_backoffs()
    assert [person.texts for person in people] == [[TEXT]] * 6


def test_two_records_that_turn_out_to_be_one_person_get_it_once(press, subscribe, business, twilio, agent):
    first, second = subscribe(), subscribe()
    business(campaign_daily_limit=1)
    press("send")
    send()
    merging.by_staff(first.client, into=second.client, user=agent)
    with later(days=2):
        send()
    assert (len(twilio.records), status()) == (1, ("done", ""))


def test_a_bare_yes_days_later_goes_to_the_agent_which_knows_what_was_sent(press, subscribe, claude):
    ana = subscribe()
    press("send")
    send()
    with later(days=3):
        assert ana.ask("dale") == "Con gusto."
    assert (TEXT in claude.last.chat, "we sent this unasked" in claude.last.chat) == (True, True)


def test_a_yes_to_an_offer_does_not_confirm_an_earlier_quote(press, subscribe, quote, customer, claude):
    quote()
    subscribe(customer)
    press("send")
    with later(hours=1):
        send()
        claude.will(calls("create_order", quote_ref=customer.conversation.quotes.get().ref), says("¿Lo confirmás?"))
        customer.ask("dale")
    assert (TEXT in customer.texts, customer.conversation.orders.exists()) == (True, False)


def test_the_report_counts_people_and_outlives_their_messages(campaign, press, subscribe, quote, business):
    reader, buyer, leaver, _silent = (subscribe() for _ in range(4))
    press("send")
    send()
    reader.report(reader.received[0], "read")
    buyer.report(buyer.received[0], "delivered")
    buyer.tap(quote(who=buyer))
    leaver.ask("BAJA")
    expected = {"audience": 4, "sent": 4, "delivered": 2, "read": 1, "replied": 2, "ordered": 1, "opted_out": 1}
    assert figures(campaign) == expected
    business(retention_days=7)
    with later(days=8):
        report.keep_results()
        privacy.apply_retention()
    assert (Message.objects.exists(), figures(campaign)) == (False, expected)

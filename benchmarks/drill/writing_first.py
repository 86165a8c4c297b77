"""A campaign, and a receiver of webhooks that fails at times. Both run through all of the drill's faults."""

import collections
import random

import standardwebhooks

from tests.fakes.http import DropLine, Response, StandIn
from tests.live import eventually

RECIPIENTS_A_CUSTOMER = 5
MOST_FAULTS_AN_EVENT = 2  # after more, the pause before the next attempt would outlast the drill
UNFINISHED = """SELECT FROM outreach_campaign WHERE status NOT IN ('done', 'cancelled')
                UNION ALL SELECT FROM outreach_delivery WHERE status = 'pending'"""
RECORDS = {
    "order.placed": "commerce_order",
    "ticket.opened": "conversations_ticket",
}


class Receiver(StandIn):
    """It drops repeats by their id, as Standard Webhooks asks. So a second id for one record is a doubled event."""

    def __init__(self, stage):
        super().__init__()
        self.stage, self.dice, self.secret = stage, random.Random(stage.seed), None

    def reset(self):
        self.events, self.faults_met = {}, collections.Counter()

    def respond(self, request):
        event = standardwebhooks.Webhook(self.secret).verify(request.body, dict(request.headers))
        event_id = request.headers["webhook-id"]
        fault = self.dice.choice([None, None, None, "refuse", "take it and drop the line"])
        if self.faults_met[event_id] == MOST_FAULTS_AN_EVENT:
            fault = None
        if fault != "refuse":
            self.events[event_id] = (event["type"], event["data"]["ref"])
        if fault is None:
            return Response()
        self.faults_met[event_id] += 1
        self.stage.faults["webhook errors and dropped lines"] += 1
        if fault == "refuse":
            return Response(status=500)
        raise DropLine


def meet_whatsapps_limit(stage):
    """The first message of the campaign turns out not to have been delivered. Its recipient must still get one."""
    record = eventually(lambda: stage.provider.to(stage.recipients[0]))[0]
    stage.provider.records.remove(record)
    assert stage.provider.report(stage.first, record, "failed", stage.provider.limit_reached)
    stage.faults["WhatsApp's limit"] += 1


def counts(stage, database):
    """How many times each recipient had the campaign, and each order and ticket was announced. All should be 1."""
    reached = collections.Counter(record.to for record in stage.provider.records)
    announced = collections.Counter(stage.receiver.events.values())
    real = "SELECT ref FROM {} JOIN conversations_conversation AS chat ON chat.id = conversation_id WHERE NOT sandbox"
    events = [(kind, ref) for kind, table in RECORDS.items() for (ref,) in database.execute(real.format(table))]
    return {
        "campaign messages": [reached[address] + len(stage.left_to_staff(address)) for address in stage.recipients],
        "events": [announced[event] for event in events],
    }

"""Every customer must have each answer, ticket and order that they asked for, once. A handoff excuses nothing.

The one exception is on Meta, for a reply that is on record as not confirmed and that Meta indeed never got.
"""

import collections

from benchmarks.drill import writing_first
from benchmarks.drill.actors import CONFIRMED, QUOTED, answered_in

PROBLEMS = [
    *("lost", "doubled", "out of order", "handed off", "webhooks refused"),
    *("missing tickets", "repeated tickets", "missing orders", "repeated orders", "forgotten opt-outs"),
]
CAUSES_OF_HANDOFFS = """SELECT tried FROM escalations_escalation
                        WHERE conversation_id IN (SELECT id FROM conversations_conversation WHERE NOT sandbox)"""
ADDRESS_OF_EACH = "SELECT chat.address FROM {} JOIN conversations_conversation AS chat ON chat.id = conversation_id"


def report(stage, customers, database):
    """Prints the details, and returns the count of each problem."""

    def counted(sql):
        return collections.Counter(row[0] for row in database.execute(sql))

    tickets = counted("SELECT subject FROM conversations_ticket WHERE subject LIKE 'reclamo\\_%' AND kind <> 'handoff'")
    orders = counted(ADDRESS_OF_EACH.format("commerce_order") + " WHERE NOT sandbox")
    handoffs = counted(ADDRESS_OF_EACH.format("escalations_escalation"))
    if stage.meta:
        stage.meta.look()
        print(f"{sum(map(len, stage.meta.left_to_staff.values()))} messages were not confirmed, and not sent again")
    found = collections.Counter()
    for customer in customers:
        with_staff = stage.left_to_staff(customer.address)
        own = +_problems(customer, tickets, orders[customer.address], with_staff)
        own["handed off"] = max(0, handoffs[customer.address] - bool(with_staff))
        own["lost"] += bool(with_staff and not handoffs[customer.address])
        own["webhooks refused"] = customer.missed_webhooks
        if own.total():
            print(f"customer {customer.number}: {dict(+own)}; they got {[text[:40] for text in customer.texts]}")
        found += own

    messages = counted("SELECT sid FROM conversations_message WHERE direction = 'in' AND sid IS NOT NULL").total()
    print(f"{messages} messages from {len(customers)} customers; {tickets.total()} tickets, {orders.total()} orders")
    for name, times in writing_first.counts(stage, database).items():
        lost, doubled = times.count(0), sum(count - 1 for count in times if count)
        print(f"{len(times)} {name}: {lost} lost, {doubled} doubled")
        found.update(lost=lost, doubled=doubled)
    for cause, count in counted(CAUSES_OF_HANDOFFS).items():
        print(f"{count} handed off: {cause}")
    return found


def conclude(stage, found):
    """Returns how many problems there were."""
    print("faults:", ", ".join(f"{count} {name}" for name, count in sorted(stage.faults.items())))
    print("result:", ", ".join(f"{found[name]} {name}" for name in PROBLEMS))
    return found.total()


def _problems(customer, tickets, orders, with_staff):
    """An answer that was left to staff counts only if no other reached the customer."""
    got, unsent = answered_in(customer.texts), answered_in(with_staff)
    answered = got + list(set(unsent) - set(got))
    purchases = sum(token.startswith("compra") for token in customer.said)
    found = collections.Counter({"out of order": int(got != sorted(got, key=customer.said.index))})
    confirms = len(customer.confirmed) if with_staff else purchases

    def expect(count, wanted, too_few, too_many):
        found[too_few] += max(0, wanted - count)
        found[too_many] += max(0, count - wanted)

    for token in customer.said:
        expect(answered.count(token), 1, "lost", "doubled")
        expect(tickets[token], token.startswith("reclamo"), "missing tickets", "repeated tickets")
    for part, wanted in ((QUOTED, purchases), (CONFIRMED, confirms)):
        times = sum(part in text for text in customer.texts)
        if times == 0 and any(part in text for text in with_staff):
            times = 1
        expect(times, wanted, "lost", "doubled")
    expect(orders, confirms, "missing orders", "repeated orders")
    return found

"""The dashboard and Gaps with 200,000 turns in their period: processor time, with Postgres's."""

import os
import statistics
from pathlib import Path

from benchmarks.rig import cpu_seconds, empty_installation, multiply, pick
from config.runtime.processes import descendants

CONVERSATIONS, TURNS, ESCALATIONS = 20_000, 200_000, 4000
# One turn in twenty has no answer. Its question is one of thousands, of which some are asked far more often.
QUESTION = " || ' ' || ".join(
    [
        pick("¿Tienen ¿Venden ¿Hacen ¿Aceptan ¿Consiguen", 20),
        "translate((n % 997 * (n % 13) + 10000)::text, '0123456789', 'bacedifogu')",
        pick("mayorista importado casero usado barato grande chico", 100),
        "translate((n % 211 + 10000)::text, '0123456789', 'lamenipotu') || '?'",
    ]
)


def fill():
    from conversations.models import Client, Conversation, Ticket, Turn
    from escalations.models import Escalation

    conversation = Conversation.objects.create(client=Client.objects.create(), address="x")
    multiply(Client, CONVERSATIONS)
    multiply(Conversation, CONVERSATIONS, client_id="n")
    calls = [{"tool": "search_products", "result": os.urandom(400).hex()}]
    conversation.turns.create(route="agent", outcome="answered", calls=calls, input_tokens=900, cost="0.004")
    multiply(
        Turn,
        TURNS,
        conversation_id=f"1 + n::bigint / 4 * 7919 % {CONVERSATIONS}",
        started_at=f"now() - ({TURNS} - n) * interval '13 days' / {TURNS}",
        total_ms="1000 + n::bigint * 7919 % 9000",
        unanswered_question=f"CASE WHEN n % 20 = 0 THEN {QUESTION} ELSE '' END",
    )
    tickets = Ticket.objects.bulk_create(Ticket(conversation=conversation) for _ in range(ESCALATIONS))
    Escalation.objects.create(conversation=conversation, ticket=tickets[0], reason="out_of_scope")
    multiply(Escalation, ESCALATIONS, conversation_id="n", ticket_id="ticket_id + n - 1", question=QUESTION)


def main():
    from django.conf import settings
    from django.contrib.auth.models import User
    from django.test import Client as Browser

    fill()
    browser = Browser(headers={"Host": "localhost"})
    browser.force_login(User.objects.create_superuser("admin"), backend="django.contrib.auth.backends.ModelBackend")
    postgres = int(Path(settings.DATA_DIR, "postgres/data/postmaster.pid").read_text().split()[0])

    def used():
        return cpu_seconds([os.getpid(), postgres, *descendants(postgres)])

    for name, page in {"dashboard": "/admin/", "gaps": "/admin/gaps/"}.items():
        took = []
        for _ in range(7):
            before = used()
            assert browser.get(page).status_code == 200
            took.append(used() - before)
        print(f"{name}: median {statistics.median(took):.2f} CPU s")


with empty_installation():
    main()

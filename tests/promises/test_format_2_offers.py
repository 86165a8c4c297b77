"""Rows that the second release's dump lacks, written to its schema before it is migrated."""

import json
from datetime import UTC, datetime

import pytest
from django.core.management import call_command
from django.db import connection

from conversations.transitions import consents
from outreach.models import Campaign
from tests.promises import dumps

ROWS = """
INSERT INTO conversations_template (id, sid, name, language, body, variables, samples, status, asked_category, category,
                                    rejection_reason, purpose)
VALUES (90, 'HX1', 'feria', 'es', 'Hola {{nombre}}, el {{dia}}.', '["nombre", "dia"]', '', 'approved', '', '', '', '');
INSERT INTO outreach_campaign (name, template_id, "values", no_name, bought, lately_days, status, stopped_because,
                               has_begun, resumed_at, updated_at)
SELECT status, 90, E'{name}\\njueves', 'vecino', '', 30, status, '', status = 'done', now(), now()
FROM unnest(ARRAY['draft', 'done']) AS status;
INSERT INTO conversations_consent (client_id, given_at, given_how, evidence, withdrawn_how)
SELECT id, '2028-01-01', 'import', '', '' FROM conversations_client;
"""
THEY_SAID = """
UPDATE conversations_message AS message SET text = %s, details = %s FROM conversations_conversation AS chat
WHERE chat.id = conversation_id
  AND message.id = (SELECT min(id) FROM conversations_message WHERE conversation_id = %s AND direction = 'in')
RETURNING chat.client_id
"""


@pytest.mark.usefixtures("shop")
def test_refusals_are_found_in_the_chats_and_a_campaigns_values_get_their_names():
    said = [("No quiero", {"tapped": "offers_no"}), ("BAJA", {}), ("Baja", {"consent": "other"})]
    with dumps.in_a_new_database("offers_2", datetime(2027, 3, 6, tzinfo=UTC)):
        dumps.load("format_2.sql.gz")
        with connection.cursor() as cursor:
            cursor.execute(ROWS)
            clients = [
                cursor.execute(THEY_SAID, [text, json.dumps(details), chat]).fetchone()[0]
                for chat, (text, details) in enumerate(said, 1)
            ]
        call_command("migrate", verbosity=0)
        assert [consents.has_said_no(pk) for pk in clients] == [True, True, False]
        assert Campaign.objects.get(status="draft").values == {"nombre": "{name}", "dia": "jueves"}
        assert Campaign.objects.get(status="done").text == "Hola jueves, el {name}."

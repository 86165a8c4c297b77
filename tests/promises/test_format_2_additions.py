"""Rows that the second release's dump lacks, written to its schema before it is migrated."""

import json
from datetime import UTC, datetime

import pytest
from django.contrib.admin.models import LogEntry
from django.core.management import call_command
from django.db import connection

from conversations.models import Scenario
from conversations.transitions import consents
from knowledge import documents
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
INSERT INTO django_admin_log (action_time, object_id, object_repr, action_flag, change_message, content_type_id,
                              user_id)
SELECT now(), '1', repeat('ab', 20), 1, '', id, (SELECT min(id) FROM auth_user) FROM django_content_type
WHERE model = 'tokenproxy';
INSERT INTO conversations_scenario (name, messages, tools_called, tools_not_called, text_present, text_absent,
                                    escalation, "order", judged, source_id, sample)
VALUES ('Soy Rosa, ¿hay pan?', 'Soy Rosa, ¿hay pan?', '', '', '', '', 'none', '', '', 1, false);
INSERT INTO knowledge_document (name, title, body, published, sample, updated_at)
VALUES ('a.md', 'Uno', '# Uno', false, false, now()), ('b.md', 'El nuestro', '# Uno', false, false, now());
"""
THEY_SAID = """
UPDATE conversations_message AS message SET text = %s, details = %s FROM conversations_conversation AS chat
WHERE chat.id = conversation_id
  AND message.id = (SELECT min(id) FROM conversations_message WHERE conversation_id = %s AND direction = 'in')
RETURNING chat.client_id
"""


@pytest.mark.usefixtures("shop")
def test_refusals_campaigns_logged_keys_scenarios_and_titles_are_migrated():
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
        assert LogEntry.objects.get(content_type__model="tokenproxy").object_repr == "…abab"
        scenario = Scenario.objects.get(source=1)
        assert (scenario.name, scenario.is_private, scenario.must_answer) == (f"#{scenario.pk}", True, True)
        assert [documents.import_file(name, b"# Dos").title for name in ("a.md", "b.md")] == ["Dos", "El nuestro"]

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

# Earlier releases recorded a refusal only on the consent that it ended. The others show in the chats.
FIND_REFUSALS = r"""
INSERT INTO conversations_refusal (client_id, at, how)
SELECT client_id, withdrawn_at, withdrawn_how FROM conversations_consent WHERE withdrawn_at IS NOT NULL;

INSERT INTO conversations_refusal (client_id, at, how)
SELECT DISTINCT ON (client_id) client_id, at, how FROM (
    SELECT client_id, opted_out_at AS at, 'opt_out' AS how FROM conversations_conversation
    WHERE opted_out_at IS NOT NULL
    UNION ALL
    SELECT chat.client_id, message.created_at, CASE
        WHEN message.error_code IN (63033, 63050) THEN 'whatsapp'
        WHEN 'offers_no' IN (message.details ->> 'tapped', message.details #>> '{choice,id}') THEN 'chat'
        WHEN message.topic = 'opt_out' OR message.details ->> 'consent' = 'opt_out' THEN 'opt_out'
        WHEN message.direction = 'in' AND NOT message.details ?| ARRAY['choice', 'consent']
             AND message.text ~* '^\W*(baja|stop|unsubscribe|(quiero )?darme de baja)\W*$' THEN 'opt_out'
        WHEN message.direction = 'in'
             AND message.text ~* '^\W*(no quiero (m.s )?ofertas|detener promociones|stop promotions)\W*$' THEN 'chat'
    END
    FROM conversations_message AS message JOIN conversations_conversation AS chat ON chat.id = message.conversation_id
) AS found
WHERE how IS NOT NULL AND client_id NOT IN (SELECT client_id FROM conversations_refusal)
ORDER BY client_id, at DESC;

UPDATE conversations_consent AS consent SET withdrawn_at = greatest(now(), given_at), withdrawn_how = refusal.how
FROM conversations_refusal AS refusal
WHERE refusal.client_id = consent.client_id AND withdrawn_at IS NULL AND (given_how = 'import' OR given_at < refusal.at);

SET CONSTRAINTS ALL IMMEDIATE;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0015_more_incidents"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="template",
            name="buttons",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="template",
            name="footer",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="template",
            name="header",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="template",
            name="stop_button",
            field=models.CharField(
                blank=True,
                help_text="Whoever taps it is recorded as wanting no offers.",
                max_length=200,
                verbose_name="button that stops offers",
            ),
        ),
        migrations.CreateModel(
            name="Refusal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "how",
                    models.CharField(
                        choices=[
                            ("chat", "In the chat"),
                            ("staff", "Recorded by staff"),
                            ("import", "By import"),
                            ("opt_out", "They opted out"),
                            ("whatsapp", "They stopped offers in WhatsApp"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "client",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="refusals", to="conversations.client"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-at"],
                "default_permissions": (),
            },
        ),
        migrations.RunSQL([FIND_REFUSALS], migrations.RunSQL.noop),
    ]

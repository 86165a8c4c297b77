from django.db import migrations, models

# A name was the start of the first message, so nothing is lost with it. One from Gaps had a single line, and expected
# only that nobody was called.
MARK_THOSE_FROM_CHATS = r"""
UPDATE conversations_scenario
SET is_private = true, name = CASE WHEN starts_with(messages, name) THEN '#' || id ELSE name END
WHERE source_id IN (SELECT id FROM conversations_conversation WHERE NOT sandbox);

UPDATE conversations_scenario SET must_answer = true
WHERE source_id IS NOT NULL AND escalation = 'none' AND strpos(messages, E'\n') = 0
  AND concat(tools_called, tools_not_called, text_present, text_absent, "order", judged) = '';

SET CONSTRAINTS ALL IMMEDIATE;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0016_refusals_and_stop_buttons"),
    ]

    operations = [
        migrations.AddField(
            model_name="scenario",
            name="is_private",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="scenario",
            name="must_answer",
            field=models.BooleanField(
                default=False,
                help_text="It fails if a message would be listed in Gaps because nothing was found.",
                verbose_name="every question must find an answer",
            ),
        ),
        migrations.RunSQL([MARK_THOSE_FROM_CHATS], migrations.RunSQL.noop),
    ]

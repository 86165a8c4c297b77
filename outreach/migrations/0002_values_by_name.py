import json
import re

from django.db import migrations, models


def name_the_values(apps, schema_editor):
    """Each line was for a variable "in order", and named ones were wrongly ordered by their length.

    A campaign that is over keeps what it really sent.
    """
    for campaign in apps.get_model("outreach", "Campaign").objects.select_related("template"):
        lines = [line.strip() for line in campaign.values.splitlines() if line.strip()]
        template = campaign.template
        variables = template.variables if template else []
        if campaign.status in ("done", "cancelled") or all(name.isdigit() for name in variables):
            variables = sorted(variables, key=lambda name: (len(name), name))
        numbers = [str(number) for number in range(len(variables) + 1, len(lines) + 1)]
        values = dict(zip(variables + numbers, lines, strict=False))
        text = filled(template.body, values) if template and campaign.has_begun else ""
        type(campaign).objects.filter(pk=campaign.pk).update(values=json.dumps(values), text=text)
    schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


def filled(body, values):
    return re.sub(r"\{\{\s*(\w+)\s*\}\}", lambda match: values.get(match[1], match[0]), body)


class Migration(migrations.Migration):
    dependencies = [
        ("outreach", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="text",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="recipient",
            name="kept_error_code",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="recipient",
            name="why",
            field=models.CharField(
                blank=True,
                choices=[
                    ("no_consent", "They have not agreed to offers."),
                    ("refused", "They refused offers or opted out."),
                    ("blocked", "This client is blocked."),
                    ("no_phone", "They have no phone."),
                    ("chatting", "They were in the middle of a chat."),
                    ("with_staff", "A person has this chat, or is awaited in it."),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="stopped_because",
            field=models.CharField(
                blank=True,
                choices=[
                    ("failures", "Many of its latest messages failed."),
                    ("template", "Its template is no longer approved as marketing, or no longer fits its values."),
                    ("restored", "A backup was restored. Some of those who remain may have had it since it was made."),
                ],
                max_length=10,
            ),
        ),
        migrations.RunPython(name_the_values),
        migrations.AlterField(
            model_name="campaign",
            name="values",
            field=models.JSONField(default=dict),
        ),
    ]

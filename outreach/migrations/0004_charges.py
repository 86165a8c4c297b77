import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("outreach", "0003_tickets_to_the_end"),
    ]

    operations = [
        migrations.AlterField(
            model_name="delivery",
            name="type",
            field=models.CharField(
                choices=[
                    ("order.placed", "An order is placed"),
                    ("order.changed", "An order's lines, terms or status change"),
                    ("order.paid", "An order is paid in full"),
                    ("charge.paid", "A charge is paid in full"),
                    ("escalation.opened", "A person is called"),
                    ("escalation.resolved", "An escalation is resolved"),
                    ("ticket.opened", "A ticket is opened"),
                    ("ticket.updated", "A ticket changes, or is opened again"),
                    ("ticket.noted", "A note is added to a ticket, even a private one"),
                    ("ticket.closed", "A ticket is closed"),
                    ("rating.given", "A rating is given"),
                ],
                max_length=30,
                verbose_name="event",
            ),
        ),
        migrations.AlterField(
            model_name="webhook",
            name="events",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(
                    choices=[
                        ("order.placed", "An order is placed"),
                        ("order.changed", "An order's lines, terms or status change"),
                        ("order.paid", "An order is paid in full"),
                        ("charge.paid", "A charge is paid in full"),
                        ("escalation.opened", "A person is called"),
                        ("escalation.resolved", "An escalation is resolved"),
                        ("ticket.opened", "A ticket is opened"),
                        ("ticket.updated", "A ticket changes, or is opened again"),
                        ("ticket.noted", "A note is added to a ticket, even a private one"),
                        ("ticket.closed", "A ticket is closed"),
                        ("rating.given", "A rating is given"),
                    ],
                    max_length=30,
                ),
                size=None,
                verbose_name="events",
            ),
        ),
    ]

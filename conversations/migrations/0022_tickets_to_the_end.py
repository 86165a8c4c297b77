import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

DATE_THE_LAST_CHANGE = """
    UPDATE conversations_ticket
    SET updated_at = greatest(created_at, (SELECT max(created_at) FROM conversations_ticketnote WHERE ticket_id = ref))
"""


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0021_two_providers_and_downloads"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="TicketKind",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=60, unique=True, verbose_name="name")),
                (
                    "code",
                    models.SlugField(
                        help_text="What the agent and the API call it. It cannot be changed.",
                        max_length=40,
                        unique=True,
                        verbose_name="code",
                    ),
                ),
                (
                    "description",
                    models.CharField(
                        blank=True,
                        help_text="The agent chooses a ticket's kind by this.",
                        max_length=200,
                        verbose_name="when to use it",
                    ),
                ),
                (
                    "due_hours",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="From when a ticket is opened, nights and weekends included. Empty: it has no due time.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(8784),
                        ],
                        verbose_name="due after (hours)",
                    ),
                ),
                ("sample", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "verbose_name": "kind of ticket",
                "verbose_name_plural": "kinds of ticket",
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="attachment",
            name="ticket",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="files", to="conversations.ticket"
            ),
        ),
        migrations.AddField(
            model_name="ticket",
            name="assignee",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="assignee",
            ),
        ),
        migrations.AddField(
            model_name="ticket",
            name="closed_at",
            field=models.DateTimeField(db_index=True, editable=False, null=True, verbose_name="closed"),
        ),
        migrations.AddField(
            model_name="ticket",
            name="due_at",
            field=models.DateTimeField(blank=True, null=True, verbose_name="due"),
        ),
        migrations.AddField(
            model_name="ticket",
            name="external_id",
            field=models.CharField(
                blank=True, help_text="Its id in another helpdesk.", max_length=100, verbose_name="outside reference"
            ),
        ),
        migrations.AddField(
            model_name="ticket",
            name="overdue_alert_for",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="ticket",
            name="priority",
            field=models.CharField(
                choices=[("urgent", "Urgent"), ("high", "High"), ("normal", "Normal"), ("low", "Low")],
                default="normal",
                max_length=6,
                verbose_name="priority",
            ),
        ),
        migrations.AddField(
            model_name="ticket",
            name="updated_at",
            field=models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name="last change"),
        ),
        migrations.AddField(
            model_name="ticket",
            name="updated_by",
            field=models.CharField(blank=True, editable=False, max_length=150),
        ),
        migrations.AddField(
            model_name="ticketnote",
            name="external_id",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="ticketnote",
            name="public",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="template",
            name="purpose",
            field=models.CharField(
                blank=True,
                choices=[
                    ("order_news", "Order news"),
                    ("payment_reminder", "Payment reminder"),
                    ("balance_reminder", "Balance reminder"),
                    ("ticket_news", "Ticket news"),
                    ("answer_waiting", "We have an answer for you"),
                ],
                help_text="Leave it empty for one that staff or a campaign send.",
                max_length=20,
                verbose_name="sent automatically as",
            ),
        ),
        migrations.AlterField(
            model_name="ticket",
            name="kind",
            field=models.CharField(default="question", max_length=40, verbose_name="kind"),
        ),
        migrations.AddConstraint(
            model_name="ticket",
            constraint=models.UniqueConstraint(
                condition=models.Q(("external_id", ""), _negated=True),
                fields=("external_id",),
                name="one_ticket_an_external_id",
                violation_error_message="Another ticket has this outside reference.",
            ),
        ),
        migrations.RunSQL(DATE_THE_LAST_CHANGE, migrations.RunSQL.noop),
    ]

import uuid
from decimal import Decimal

import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import conversations.hours
import conversations.models.chat
import conversations.money


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ClientCategory",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=60, unique=True, verbose_name="name")),
            ],
            options={
                "verbose_name": "client category",
                "verbose_name_plural": "client categories",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="ErasedMessage",
            fields=[
                ("sid", models.CharField(max_length=200, primary_key=True, serialize=False)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="FixedReply",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=60, unique=True, verbose_name="reply")),
                ("text", models.TextField(max_length=1000, verbose_name="text")),
                ("sample", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "verbose_name": "fixed reply",
                "verbose_name_plural": "fixed replies",
                "ordering": ["key"],
            },
        ),
        migrations.CreateModel(
            name="Marker",
            fields=[
                ("name", models.CharField(max_length=200, primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
                ("data", models.JSONField(default=dict)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="MenuItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(max_length=24, unique=True, verbose_name="title")),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("products", "Show products and prices"),
                            ("orders", "Show the customer's orders"),
                            ("tickets", "Show the customer's tickets"),
                            ("person", "Call a person"),
                            ("ask", "Ask the agent the text below"),
                            ("say", "Reply with the text below"),
                        ],
                        max_length=10,
                        verbose_name="action",
                    ),
                ),
                ("text", models.TextField(blank=True, max_length=1500, verbose_name="text")),
                ("position", models.PositiveIntegerField(default=0, verbose_name="position")),
                ("sample", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "verbose_name": "menu item",
                "verbose_name_plural": "main menu",
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="OptionsTemplate",
            fields=[
                ("shape", models.CharField(max_length=120, primary_key=True, serialize=False)),
                ("sid", models.CharField(max_length=64)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Template",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sid", models.CharField(max_length=64, unique=True)),
                ("name", models.CharField(max_length=512, verbose_name="name")),
                ("language", models.CharField(max_length=20, verbose_name="language")),
                ("body", models.TextField(verbose_name="text")),
                ("variables", models.JSONField(default=list)),
                ("status", models.CharField(max_length=30, verbose_name="status")),
            ],
            options={
                "verbose_name": "WhatsApp template",
                "verbose_name_plural": "WhatsApp templates",
                "ordering": ["name"],
                "default_permissions": ("view",),
            },
        ),
        migrations.CreateModel(
            name="Business",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=120, verbose_name="name")),
                (
                    "persona",
                    models.TextField(
                        blank=True,
                        help_text="What the business does and how the agent should speak.",
                        max_length=4000,
                        verbose_name="persona",
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        choices=[("es", "Español"), ("en", "English")],
                        default="es",
                        help_text="Of fixed replies and alerts.",
                        max_length=2,
                        verbose_name="language",
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC",
                        max_length=64,
                        validators=[conversations.hours.validate_zone],
                        verbose_name="time zone",
                    ),
                ),
                (
                    "currency",
                    models.CharField(
                        default="USD",
                        help_text="USD, EUR, MXN…",
                        max_length=3,
                        validators=[conversations.money.validate_currency],
                        verbose_name="currency",
                    ),
                ),
                (
                    "locale",
                    models.CharField(
                        default="es_US",
                        help_text="Language and country, such as es_MX or en_GB. For amounts and local phone numbers.",
                        max_length=12,
                        validators=[conversations.money.validate_locale],
                        verbose_name="regional format",
                    ),
                ),
                (
                    "monday",
                    models.CharField(
                        blank=True,
                        max_length=100,
                        validators=[conversations.hours.validate_shifts],
                        verbose_name="Monday",
                    ),
                ),
                (
                    "tuesday",
                    models.CharField(
                        blank=True,
                        max_length=100,
                        validators=[conversations.hours.validate_shifts],
                        verbose_name="Tuesday",
                    ),
                ),
                (
                    "wednesday",
                    models.CharField(
                        blank=True,
                        max_length=100,
                        validators=[conversations.hours.validate_shifts],
                        verbose_name="Wednesday",
                    ),
                ),
                (
                    "thursday",
                    models.CharField(
                        blank=True,
                        max_length=100,
                        validators=[conversations.hours.validate_shifts],
                        verbose_name="Thursday",
                    ),
                ),
                (
                    "friday",
                    models.CharField(
                        blank=True,
                        max_length=100,
                        validators=[conversations.hours.validate_shifts],
                        verbose_name="Friday",
                    ),
                ),
                (
                    "saturday",
                    models.CharField(
                        blank=True,
                        max_length=100,
                        validators=[conversations.hours.validate_shifts],
                        verbose_name="Saturday",
                    ),
                ),
                (
                    "sunday",
                    models.CharField(
                        blank=True,
                        max_length=100,
                        validators=[conversations.hours.validate_shifts],
                        verbose_name="Sunday",
                    ),
                ),
                (
                    "closed_dates",
                    models.TextField(
                        blank=True,
                        help_text="One a line: 2027-03-24, 2027-01-04..2027-01-15, or 12-25 for every year.",
                        validators=[conversations.hours.validate_closed],
                        verbose_name="closed dates",
                    ),
                ),
                (
                    "reminder_minutes",
                    models.PositiveIntegerField(
                        default=15,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="alert again after (minutes)",
                    ),
                ),
                (
                    "idle_minutes",
                    models.PositiveIntegerField(
                        blank=True,
                        default=240,
                        help_text="Empty: never.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="return idle chats to the bot after (minutes)",
                    ),
                ),
                (
                    "paused",
                    models.BooleanField(
                        default=False,
                        help_text="Every customer who writes goes to the inbox.",
                        verbose_name="pause the bot",
                    ),
                ),
                (
                    "daily_cap",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        help_text="Past it, customers are answered without the model until midnight. Empty: no cap.",
                        max_digits=8,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(Decimal("0"))],
                        verbose_name="daily spending cap (USD)",
                    ),
                ),
                (
                    "retention_days",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Empty: keep them.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(7)],
                        verbose_name="delete messages after (days)",
                    ),
                ),
            ],
            options={
                "verbose_name": "business",
                "verbose_name_plural": "business",
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_business")],
            },
        ),
        migrations.CreateModel(
            name="Client",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("phone", models.CharField(blank=True, max_length=20, null=True, unique=True, verbose_name="phone")),
                (
                    "user_id",
                    models.CharField(
                        blank=True,
                        editable=False,
                        max_length=200,
                        null=True,
                        unique=True,
                        verbose_name="WhatsApp user id",
                    ),
                ),
                (
                    "profile_name",
                    models.CharField(blank=True, editable=False, max_length=200, verbose_name="WhatsApp name"),
                ),
                ("name", models.CharField(blank=True, max_length=200, verbose_name="name")),
                ("company", models.CharField(blank=True, max_length=200, verbose_name="company")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email")),
                ("tax_id", models.CharField(blank=True, max_length=40, verbose_name="tax id")),
                ("delivery_address", models.CharField(blank=True, max_length=300, verbose_name="delivery address")),
                (
                    "blocked",
                    models.BooleanField(
                        default=False,
                        help_text="Their messages are kept, but nothing is sent to them.",
                        verbose_name="blocked",
                    ),
                ),
                ("search_text", models.TextField(blank=True, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                (
                    "category",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="conversations.clientcategory",
                        verbose_name="category",
                    ),
                ),
            ],
            options={
                "verbose_name": "client",
                "verbose_name_plural": "clients",
                "permissions": [("erase_client", "Can export and erase a client's data")],
            },
        ),
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "channel",
                    models.CharField(
                        choices=[("whatsapp", "Whatsapp"), ("simulator", "Simulator"), ("scenario", "Scenario")],
                        default="whatsapp",
                        max_length=10,
                    ),
                ),
                ("address", models.CharField(db_index=True, max_length=200)),
                ("sandbox", models.BooleanField(default=False)),
                ("sample", models.BooleanField(default=False)),
                ("use_drafts", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[("bot", "Bot"), ("waiting", "Waiting"), ("human", "With a person")],
                        default="bot",
                        max_length=10,
                    ),
                ),
                ("taken_at", models.DateTimeField(null=True)),
                ("waiting_since", models.DateTimeField(null=True)),
                ("reminded_at", models.DateTimeField(null=True)),
                ("muted_until", models.DateTimeField(null=True)),
                ("opted_out_at", models.DateTimeField(null=True)),
                ("last_inbound_at", models.DateTimeField(null=True)),
                ("last_message_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("preview", models.CharField(blank=True, max_length=120)),
                ("unread", models.PositiveIntegerField(default=0)),
                ("episode_after", models.BigIntegerField(default=0)),
                ("guide_versions", models.JSONField(default=dict)),
                ("ready_at", models.DateTimeField(null=True)),
                ("trouble", models.JSONField(default=dict)),
                ("lease", models.UUIDField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                (
                    "assignee",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "client",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conversation",
                        to="conversations.client",
                    ),
                ),
            ],
            options={
                "verbose_name": "conversation",
                "verbose_name_plural": "conversations",
                "permissions": [("use_simulator", "Can use the simulator")],
                "default_permissions": ("view", "change"),
            },
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200, unique=True)),
                ("title", models.TextField()),
                ("body", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("delivered_to", models.JSONField(default=list)),
                (
                    "conversation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="conversations.conversation",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("lane", models.CharField(choices=[("import", "Import"), ("scenarios", "Scenarios")], max_length=10)),
                ("function", models.CharField(max_length=200)),
                ("parameters", models.JSONField(default=dict)),
                ("upload", models.BinaryField(default=b"")),
                (
                    "status",
                    models.CharField(
                        choices=[("queued", "Queued"), ("running", "Running"), ("done", "Done"), ("failed", "Failed")],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("result", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("lease", models.UUIDField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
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
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("direction", models.CharField(choices=[("in", "In"), ("out", "Out"), ("note", "Note")], max_length=4)),
                (
                    "author",
                    models.CharField(
                        choices=[("customer", "Customer"), ("bot", "Bot"), ("staff", "Staff"), ("system", "Notice")],
                        max_length=10,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("text", "Text"),
                            ("button", "Button"),
                            ("location", "Location"),
                            ("contact", "Contact"),
                            ("reaction", "Reaction"),
                            ("sticker", "Sticker"),
                            ("media", "File"),
                            ("unsupported", "Unsupported message"),
                            ("template", "Template"),
                            ("handback", "Handed back to the bot"),
                        ],
                        default="text",
                        max_length=12,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("details", models.JSONField(default=dict)),
                ("options", models.JSONField(default=list)),
                ("topic", models.CharField(blank=True, max_length=60)),
                ("sid", models.CharField(max_length=200, null=True)),
                ("address", models.CharField(blank=True, max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("pending", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("received", "Received"),
                            ("held", "Held until the customer writes"),
                            ("queued", "Queued"),
                            ("sending", "Sending"),
                            ("unknown", "Checking whether it left"),
                            ("accepted", "Accepted by Twilio"),
                            ("sent", "Sent"),
                            ("delivered", "Delivered"),
                            ("read", "Read"),
                            ("failed", "Failed"),
                            ("cancelled", "Not sent"),
                        ],
                        max_length=10,
                    ),
                ),
                ("error_code", models.IntegerField(null=True)),
                ("unprompted", models.BooleanField(default=False)),
                ("idempotency_key", models.CharField(blank=True, max_length=255)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("checks", models.PositiveIntegerField(default=0)),
                ("attempted_at", models.DateTimeField(null=True)),
                ("lease", models.UUIDField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="conversations.conversation",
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
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.TextField(blank=True)),
                ("content_type", models.CharField(max_length=120)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("file", models.FileField(blank=True, upload_to=conversations.models.chat._attachment_path)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Downloading"),
                            ("stored", "Stored"),
                            ("too_large", "Too large to download"),
                            ("failed", "Could not be downloaded"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="conversations.message",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Scenario",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("messages", models.TextField(help_text="One a line.", verbose_name="the customer's messages")),
                (
                    "tools_called",
                    models.TextField(blank=True, help_text="One a line.", verbose_name="tools that must be called"),
                ),
                (
                    "tools_not_called",
                    models.TextField(blank=True, help_text="One a line.", verbose_name="tools that must not be called"),
                ),
                (
                    "text_present",
                    models.TextField(
                        blank=True,
                        help_text="One a line, ignoring case and accents. Write a | b when either will do.",
                        verbose_name="text that must appear",
                    ),
                ),
                (
                    "text_absent",
                    models.TextField(blank=True, help_text="One a line.", verbose_name="text that must not appear"),
                ),
                (
                    "escalation",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("none", "Must not escalate"),
                            ("client_requested", "Asked for a person"),
                            ("client_lookup_failed", "Client lookup failed"),
                            ("tool_failure", "Technical failure"),
                            ("angry_customer", "Angry customer"),
                            ("out_of_scope", "Out of scope"),
                            ("commercial_exception", "Commercial exception"),
                            ("no_progress", "No progress"),
                        ],
                        max_length=30,
                        verbose_name="escalation",
                    ),
                ),
                ("sample", models.BooleanField(default=False, editable=False)),
                (
                    "source",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="conversations.conversation",
                    ),
                ),
            ],
            options={
                "verbose_name": "scenario",
                "verbose_name_plural": "scenarios",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Ticket",
            fields=[
                ("ref", models.AutoField(primary_key=True, serialize=False, verbose_name="number")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("question", "Question"),
                            ("quotation", "Quotation"),
                            ("complaint", "Complaint"),
                            ("handoff", "Handoff"),
                        ],
                        default="question",
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                ("subject", models.CharField(max_length=200, verbose_name="subject")),
                ("description", models.TextField(blank=True, verbose_name="description")),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "Open"), ("in_progress", "In progress"), ("closed", "Closed")],
                        default="open",
                        max_length=12,
                        verbose_name="status",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="created")),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tickets",
                        to="conversations.conversation",
                        verbose_name="client",
                    ),
                ),
            ],
            options={
                "verbose_name": "ticket",
                "verbose_name_plural": "tickets",
                "ordering": ["-ref"],
            },
        ),
        migrations.CreateModel(
            name="TicketNote",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField(verbose_name="text")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created")),
                (
                    "ticket",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="notes", to="conversations.ticket"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "note",
                "verbose_name_plural": "notes",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uuid", models.UUIDField(default=uuid.uuid4)),
                ("last_message_id", models.BigIntegerField(default=0)),
                ("started_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("route", models.CharField(max_length=20)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("answered", "answered"),
                            ("silent", "nothing to say"),
                            ("overtaken", "overtaken by a newer message"),
                        ],
                        max_length=10,
                    ),
                ),
                ("failure", models.CharField(blank=True, max_length=20)),
                ("backend", models.CharField(blank=True, max_length=20)),
                ("model", models.CharField(blank=True, max_length=80)),
                ("guides", models.JSONField(default=dict)),
                ("calls", models.JSONField(default=list)),
                ("tool_errors", models.PositiveIntegerField(default=0)),
                ("passages", models.JSONField(default=list)),
                ("figures", models.JSONField(default=list)),
                ("blocks", models.JSONField(default=list)),
                ("unanswered_question", models.TextField(blank=True)),
                ("model_calls", models.PositiveIntegerField(default=0)),
                ("input_tokens", models.PositiveIntegerField(default=0)),
                ("output_tokens", models.PositiveIntegerField(default=0)),
                ("cache_read_tokens", models.PositiveIntegerField(default=0)),
                ("cache_write_tokens", models.PositiveIntegerField(default=0)),
                ("cost", models.DecimalField(decimal_places=6, default=0, max_digits=10)),
                ("agent_ms", models.PositiveIntegerField(default=0)),
                ("total_ms", models.PositiveBigIntegerField(default=0)),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="turns",
                        to="conversations.conversation",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="message",
            name="turn",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="messages",
                to="conversations.turn",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("ready_at__isnull", False)), fields=["ready_at"], name="conversation_ready"
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("state", "bot"), _negated=True),
                fields=["waiting_since"],
                name="conversation_with_staff",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["-last_message_at"], name="conversation_recent"),
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.CheckConstraint(
                condition=models.Q(("channel", "whatsapp"), ("sandbox", True), _connector="OR"),
                name="only_whatsapp_is_real",
            ),
        ),
        migrations.AddIndex(
            model_name="alert",
            index=models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="alert_due"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "running")), fields=("lane",), name="one_job_a_lane"
            ),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(fields=["conversation", "started_at"], name="turn_by_conversation"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["conversation", "id"], name="message_thread"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=django.contrib.postgres.indexes.GinIndex(
                models.Func(
                    "text",
                    output_field=django.contrib.postgres.search.SearchVectorField(),
                    template="to_tsvector('simple'::regconfig, translate(lower(%(expressions)s), 'áéíóúüñàèìòùâêôãõç@./:-_<>', 'aeiouunaeiouaeoaoc        '))",
                ),
                name="message_words",
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(condition=models.Q(("pending", True)), fields=["conversation"], name="message_pending"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("status__in", ["held", "queued", "sending", "unknown"])),
                fields=["conversation", "id"],
                name="message_outbox",
            ),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(fields=("sid",), name="message_stored_once"),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(
                condition=models.Q(("idempotency_key", ""), _negated=True),
                fields=("conversation", "idempotency_key"),
                name="reply_sent_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.CheckConstraint(
                condition=models.Q(models.Q(("direction", "note"), _negated=True), ("status", ""), _connector="OR"),
                name="a_note_is_never_sent",
            ),
        ),
        # A ref is read out by customers: four digits, and a different thousand for each kind.
        migrations.RunSQL(
            "ALTER TABLE conversations_ticket ALTER COLUMN ref RESTART WITH 1001", migrations.RunSQL.noop
        ),
    ]

import uuid

import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import common.addresses


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("conversations", "0026_incidents_of_connections"),
        ("skills_app", "0004_what_a_write_answered"),
    ]

    operations = [
        migrations.CreateModel(
            name="Connection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("http", "HTTP API"), ("mcp", "MCP server")],
                        default="http",
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                (
                    "url",
                    models.CharField(
                        max_length=1000, validators=[common.addresses.validate_url], verbose_name="address"
                    ),
                ),
                (
                    "secret_header",
                    models.CharField(
                        default="Authorization",
                        help_text="Change it only if the system asks for another, such as X-API-Key.",
                        max_length=100,
                        validators=[django.core.validators.RegexValidator("\\A[A-Za-z0-9_-]+\\Z")],
                        verbose_name="header for the secret",
                    ),
                ),
                ("encrypted_secret", models.TextField(blank=True, editable=False)),
                (
                    "guide",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="connection", to="skills_app.guide"
                    ),
                ),
            ],
            options={
                "verbose_name": "connection",
                "verbose_name_plural": "connections",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="ConnectionTool",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        help_text="As the agent sees it, such as find_free_times.",
                        max_length=64,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z0-9_-]+\\Z", "Use letters without accents, digits, _ and -."
                            )
                        ],
                        verbose_name="name",
                    ),
                ),
                (
                    "description",
                    models.TextField(
                        help_text="Tell the agent what it does and when to use it.",
                        max_length=2000,
                        verbose_name="description",
                    ),
                ),
                ("enabled", models.BooleanField(default=True, verbose_name="on")),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("GET", "GET"),
                            ("POST", "POST"),
                            ("PUT", "PUT"),
                            ("PATCH", "PATCH"),
                            ("DELETE", "DELETE"),
                        ],
                        default="GET",
                        max_length=10,
                        verbose_name="method",
                    ),
                ),
                (
                    "path",
                    models.CharField(
                        blank=True,
                        help_text="It follows the connection's address, such as /customers/{client.phone}/parcels/{code}.",
                        max_length=500,
                        verbose_name="path",
                    ),
                ),
                ("writes", models.BooleanField(default=False, verbose_name="it changes something")),
                (
                    "asks_first",
                    models.BooleanField(
                        default=True,
                        help_text="A change is then made only when they tap Yes.",
                        verbose_name="ask the customer first",
                    ),
                ),
                (
                    "confirm",
                    models.TextField(
                        blank=True,
                        help_text="Such as “Shall I book {start}?”. If it is empty, they see the description and every parameter.",
                        max_length=700,
                        verbose_name="question",
                    ),
                ),
                (
                    "fields",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=200),
                        blank=True,
                        default=list,
                        help_text="With commas between them, such as id, customer.name. Empty: all. Try it lets you tick them.",
                        size=None,
                        verbose_name="fields that the agent sees",
                    ),
                ),
                ("definition", models.JSONField(default=dict, editable=False)),
                ("changed_to", models.JSONField(editable=False, null=True)),
                (
                    "connection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tools",
                        to="connections.connection",
                        verbose_name="connection",
                    ),
                ),
            ],
            options={
                "verbose_name": "tool",
                "verbose_name_plural": "tools",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Action",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("arguments", models.JSONField()),
                ("digest", models.CharField(max_length=64)),
                ("question", models.TextField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("asked", "Waiting for their tap"),
                            ("declined", "They said no"),
                            ("lapsed", "Never confirmed"),
                            ("sending", "Being sent"),
                            ("done", "Done"),
                            ("simulated", "A test: not sent"),
                            ("refused", "Refused"),
                            ("failed", "Failed"),
                            ("unknown", "Outcome unknown"),
                        ],
                        default="asked",
                        max_length=10,
                    ),
                ),
                ("result", models.JSONField(default=dict)),
                ("last_message_id", models.BigIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="actions",
                        to="conversations.conversation",
                    ),
                ),
                (
                    "tool",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="actions",
                        to="connections.connectiontool",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Parameter",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("required", "The agent must give it"),
                            ("optional", "The agent may give it"),
                            ("fixed", "A fixed value"),
                            ("unused", "It is not sent"),
                        ],
                        default="required",
                        max_length=10,
                        verbose_name="where it comes from",
                    ),
                ),
                ("schema", models.JSONField(default=dict, editable=False)),
                ("value", models.JSONField(editable=False, null=True)),
                (
                    "in_query",
                    models.BooleanField(default=False, verbose_name="send it in the address, not in the body"),
                ),
                (
                    "only_among",
                    models.CharField(
                        blank=True,
                        help_text="A tool and a field, such as my_bookings.id. Any value that it does not give is refused.",
                        max_length=270,
                        verbose_name="only among",
                    ),
                ),
                (
                    "tool",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parameters",
                        to="connections.connectiontool",
                    ),
                ),
            ],
            options={
                "verbose_name": "parameter",
                "verbose_name_plural": "parameters",
                "ordering": ["id"],
            },
        ),
    ]

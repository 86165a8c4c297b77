import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0022_tickets_to_the_end"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Notification",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField(blank=True, verbose_name="text")),
                ("template", models.CharField(blank=True, max_length=512, verbose_name="WhatsApp template")),
                ("values", models.JSONField(default=dict, verbose_name="values")),
                ("at", models.DateTimeField(verbose_name="to be sent at")),
                ("until", models.DateTimeField(verbose_name="not after")),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("withdrawn", "It was withdrawn."),
                            ("blocked", "This client is blocked."),
                            ("opted_out", "This client opted out."),
                            ("no_phone", "They have no phone."),
                            ("no_consent", "Its template is marketing, and they have not agreed to offers."),
                            ("window_closed", "They have not written for 24 hours, and it names no template."),
                            ("no_template", "Its template is no longer approved, or has changed."),
                            ("expired", "Its time ran out before it could be sent."),
                            ("restored", "A backup was restored, and it may have been sent already."),
                        ],
                        max_length=20,
                    ),
                ),
                ("due_at", models.DateTimeField(null=True)),
                ("idempotency_key", models.CharField(blank=True, max_length=255)),
                ("request_digest", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="created")),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notifications",
                        to="conversations.conversation",
                        verbose_name="client",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="made by",
                    ),
                ),
            ],
            options={
                "verbose_name": "notification",
                "verbose_name_plural": "notifications",
                "ordering": ["-id"],
                "default_permissions": ("view", "add", "change"),
                "indexes": [
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="notification_due"
                    )
                ],
            },
        ),
    ]

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import common.addresses


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("prices", "A price list"),
                            ("page", "One page or document"),
                            ("site", "The pages of a site"),
                        ],
                        default="prices",
                        max_length=10,
                        verbose_name="what it has",
                    ),
                ),
                (
                    "url",
                    models.CharField(
                        help_text="For a Google Sheet or Doc, share it with anyone who has the link, as a viewer, and paste that link.",
                        max_length=1000,
                        validators=[common.addresses.validate_url],
                        verbose_name="address",
                    ),
                ),
                (
                    "every_hours",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Every hour"), (6, "Every six hours"), (24, "Every day"), (168, "Every week")],
                        default=1,
                        verbose_name="read it",
                    ),
                ),
                (
                    "most_pages",
                    models.PositiveSmallIntegerField(
                        default=20,
                        help_text="Up to 200. If the address ends in a folder, such as /help/, only the pages in it are read.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(200),
                        ],
                        verbose_name="most pages",
                    ),
                ),
                (
                    "decimal",
                    models.CharField(
                        blank=True,
                        choices=[("comma", "1.234,50"), ("point", "1,234.50")],
                        help_text="Only if the list's own prices leave a doubt.",
                        max_length=5,
                        verbose_name="decimal mark",
                    ),
                ),
                ("active", models.BooleanField(default=True, verbose_name="active")),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("is_being_fetched", models.BooleanField(default=False, editable=False)),
                ("read_at", models.DateTimeField(editable=False, null=True, verbose_name="last read")),
                ("digest", models.CharField(blank=True, editable=False, max_length=64)),
                ("failures", models.PositiveIntegerField(default=0, editable=False)),
                ("problem", models.TextField(blank=True, editable=False)),
                ("imported", models.JSONField(default=dict, editable=False)),
                ("size", models.PositiveIntegerField(default=0, editable=False)),
            ],
            options={
                "verbose_name": "web source",
                "verbose_name_plural": "web sources",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[("held", "Waiting for you"), ("imported", "Imported"), ("set_aside", "Not imported")],
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("content", models.BinaryField(default=b"")),
                ("columns", models.JSONField(default=dict)),
                ("doubts", models.JSONField(default=list)),
                ("report", models.JSONField(default=dict)),
                ("decided_by", models.CharField(blank=True, max_length=150)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="readings", to="sources.source"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("status", "held")), fields=("source",), name="one_held_reading"
                    )
                ],
            },
        ),
    ]

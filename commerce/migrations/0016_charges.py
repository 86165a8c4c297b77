from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.db import migrations, models

import commerce.models.charges


class Migration(migrations.Migration):
    dependencies = [
        ("commerce", "0015_quotes_ended_by_a_restore"),
        ("conversations", "0024_charges"),
    ]

    operations = [
        # Its index is made again, because the new foreign key needs the name that it had.
        migrations.AlterField("payment", "charge_id", models.CharField(blank=True, max_length=255)),
        migrations.RenameField("payment", "charge_id", "external_charge_id"),
        migrations.AlterField(
            "payment", "external_charge_id", models.CharField(blank=True, db_index=True, max_length=255)
        ),
        migrations.AlterField(
            model_name="account",
            name="opening",
            field=models.DecimalField(
                decimal_places=2,
                default=0,
                help_text="What they owed before anything was recorded here. Negative if it was in their favour.",
                max_digits=20,
                verbose_name="opening balance",
            ),
        ),
        migrations.AlterField(
            model_name="payment",
            name="status",
            field=models.CharField(
                choices=[
                    ("pending", "Pending"),
                    ("paid", "Paid"),
                    ("expired", "Expired"),
                    ("mismatch", "Does not match what was asked for"),
                    ("closing", "Its link is being closed"),
                    ("closed", "Its link was closed"),
                    ("undone", "Undone"),
                ],
                default="pending",
                max_length=10,
                verbose_name="status",
            ),
        ),
        migrations.AlterField(
            model_name="shop",
            name="payment_reminder_days",
            field=models.CharField(
                blank=True,
                help_text="Such as: 3, 7, 15. Counted from a charge's due date, or else from the day of the sale. Empty: never.",
                max_length=40,
                validators=[
                    django.core.validators.RegexValidator(
                        "^[1-9][0-9]{0,2}([, ]+[1-9][0-9]{0,2}){0,4}$", "Up to five, like this: 3, 7, 15"
                    )
                ],
                verbose_name="remind them to pay after (days)",
            ),
        ),
        migrations.CreateModel(
            name="Charge",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("amount_paid", models.DecimalField(decimal_places=2, default=0, max_digits=20, verbose_name="paid")),
                ("paid_at", models.DateTimeField(null=True, verbose_name="paid")),
                (
                    "reference",
                    models.CharField(
                        blank=True,
                        help_text="Such as an invoice's number. Empty: one is made up.",
                        max_length=60,
                        verbose_name="reference",
                    ),
                ),
                (
                    "concept",
                    models.CharField(
                        blank=True, help_text="The customer sees it.", max_length=200, verbose_name="concept"
                    ),
                ),
                (
                    "total",
                    models.DecimalField(
                        decimal_places=2,
                        max_digits=20,
                        validators=[django.core.validators.MinValueValidator(Decimal("0.01"))],
                        verbose_name="amount",
                    ),
                ),
                ("currency", models.CharField(max_length=3, verbose_name="currency")),
                ("due_on", models.DateField(blank=True, null=True, verbose_name="due date")),
                (
                    "pdf",
                    models.FileField(
                        blank=True,
                        help_text="The agent sends it when they ask.",
                        upload_to=commerce.models.charges.pdf_path,
                        verbose_name="PDF",
                    ),
                ),
                ("voided_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="created")),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="charges",
                        to="conversations.conversation",
                        verbose_name="client",
                    ),
                ),
            ],
            options={
                "verbose_name": "charge",
                "verbose_name_plural": "charges",
                "ordering": ["-id"],
                "default_permissions": ("view", "add", "change"),
            },
        ),
        migrations.AddField(
            model_name="payment",
            name="charge",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="payments",
                to="commerce.charge",
                verbose_name="charge",
            ),
        ),
        migrations.AddConstraint(
            model_name="payment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "pending")), fields=("charge",), name="one_open_charge_payment"
            ),
        ),
        migrations.AddConstraint(
            model_name="payment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("charge", None), ("order", None), ("status", "pending")),
                fields=("account",),
                name="one_open_on_account",
            ),
        ),
        migrations.AddConstraint(
            model_name="charge",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Upper("reference"),
                name="one_charge_a_reference",
                violation_error_message="Another charge has this reference.",
            ),
        ),
    ]

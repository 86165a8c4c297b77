from decimal import Decimal

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("commerce", "0016_charges"),
    ]

    operations = [
        migrations.AddField(
            model_name="line",
            name="note",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="line",
            name="stored_picks",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="orderline",
            name="note",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="orderline",
            name="stored_holdings",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="orderline",
            name="stored_picks",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="promotion",
            name="kind",
            field=models.CharField(
                choices=[
                    ("percent", "A percentage off"),
                    ("multibuy", "Buy some, and pay for fewer or a fixed price"),
                    ("bundle", "A bundle at a fixed price"),
                ],
                default="percent",
                max_length=10,
                verbose_name="kind",
            ),
        ),
        migrations.AlterField(
            model_name="promotion",
            name="price",
            field=models.DecimalField(
                blank=True,
                decimal_places=2,
                max_digits=12,
                null=True,
                validators=[django.core.validators.MinValueValidator(Decimal("0.01"))],
                verbose_name="fixed price",
            ),
        ),
        migrations.CreateModel(
            name="OptionGroup",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("section", models.CharField(blank=True, max_length=100, verbose_name="the whole section")),
                ("sample", models.BooleanField(default=False, editable=False)),
                (
                    "name",
                    models.CharField(
                        help_text="Customers and the kitchen see it, as in “Extras”.",
                        max_length=100,
                        verbose_name="name",
                    ),
                ),
                (
                    "least",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="0 makes it optional.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="fewest picks",
                    ),
                ),
                (
                    "most",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Empty: any number.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="most picks",
                    ),
                ),
                ("repeats", models.BooleanField(default=False, verbose_name="an option may be picked more than once")),
                (
                    "pricing",
                    models.CharField(
                        choices=[
                            ("add", "The picks are added to the price"),
                            ("dearest", "The dearest pick is the price"),
                            ("average", "The average of the picks is the price"),
                        ],
                        default="add",
                        max_length=10,
                        verbose_name="how it is charged",
                    ),
                ),
                (
                    "free",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="This many of the cheapest picks cost nothing.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="free picks",
                    ),
                ),
                (
                    "products",
                    models.ManyToManyField(
                        blank=True, related_name="+", to="commerce.product", verbose_name="products"
                    ),
                ),
            ],
            options={
                "verbose_name": "option group",
                "verbose_name_plural": "option groups",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="ProductOption",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveSmallIntegerField(default=100, editable=False)),
                ("name", models.CharField(blank=True, max_length=200, verbose_name="name")),
                (
                    "price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=12,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(Decimal("0"))],
                        verbose_name="price",
                    ),
                ),
                ("code", models.CharField(blank=True, max_length=64, verbose_name="code")),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="options", to="commerce.optiongroup"
                    ),
                ),
                (
                    "product",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="commerce.product",
                        verbose_name="stands for the product",
                    ),
                ),
            ],
            options={
                "verbose_name": "option",
                "verbose_name_plural": "options",
                "ordering": ["position", "id"],
            },
        ),
    ]

from decimal import Decimal

import django.contrib.postgres.fields
import django.core.validators
from django.db import migrations, models

import commerce.locations
import conversations.hours


class Migration(migrations.Migration):
    dependencies = [
        ("commerce", "0017_options"),
    ]

    operations = [
        migrations.AddField(
            model_name="deliveryoption",
            name="minutes",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="From confirming to arriving or being ready. Each order then has a due time.",
                null=True,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(720)],
                verbose_name="minutes that it takes",
            ),
        ),
        migrations.AddField(
            model_name="deliveryoption",
            name="within_km",
            field=models.DecimalField(
                blank=True,
                decimal_places=2,
                help_text="The furthest that it goes, in a straight line. A location that the customer sends settles it.",
                max_digits=5,
                null=True,
                validators=[django.core.validators.MinValueValidator(Decimal("0.01"))],
                verbose_name="distance from the shop (km)",
            ),
        ),
        migrations.AddField(
            model_name="order",
            name="address_unconfirmed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="order",
            name="due_at",
            field=models.DateTimeField(null=True, verbose_name="due"),
        ),
        migrations.AddField(
            model_name="order",
            name="left_at",
            field=models.DateTimeField(null=True, verbose_name="left"),
        ),
        migrations.AddField(
            model_name="order",
            name="minutes",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="order",
            name="pays_with",
            field=models.DecimalField(decimal_places=2, max_digits=20, null=True),
        ),
        migrations.AddField(
            model_name="order",
            name="pin",
            field=models.CharField(blank=True, max_length=60),
        ),
        migrations.AddField(
            model_name="product",
            name="sold_out_until",
            field=models.DateTimeField(blank=True, null=True, verbose_name="sold out until"),
        ),
        migrations.AddField(
            model_name="productoption",
            name="sold_out_until",
            field=models.DateTimeField(blank=True, null=True, verbose_name="sold out until"),
        ),
        migrations.AddField(
            model_name="quote",
            name="address_unconfirmed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="quote",
            name="due_at",
            field=models.DateTimeField(null=True, verbose_name="due"),
        ),
        migrations.AddField(
            model_name="quote",
            name="minutes",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="quote",
            name="pays_with",
            field=models.DecimalField(decimal_places=2, max_digits=20, null=True),
        ),
        migrations.AddField(
            model_name="quote",
            name="pin",
            field=models.CharField(blank=True, max_length=60),
        ),
        migrations.AddField(
            model_name="shop",
            name="location",
            field=models.CharField(
                blank=True,
                help_text="Latitude and longitude, as a map gives them: -34.6037, -58.3816. Distances are measured from it.",
                max_length=60,
                validators=[commerce.locations.validate],
                verbose_name="the shop's location",
            ),
        ),
        migrations.AlterField(
            model_name="orderchange",
            name="kind",
            field=models.CharField(
                choices=[
                    ("amended", "Changed by the customer"),
                    ("noted", "The customer added a note, or said how they pay"),
                    ("corrected", "Corrected"),
                    ("repriced", "Its discount followed how it was paid"),
                    ("moved", "Status changed"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="SellingHours",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("section", models.CharField(blank=True, max_length=100, verbose_name="the whole section")),
                ("sample", models.BooleanField(default=False, editable=False)),
                (
                    "name",
                    models.CharField(help_text="For staff, such as “Lunch”.", max_length=100, verbose_name="name"),
                ),
                (
                    "days",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("monday", "Monday"),
                                ("tuesday", "Tuesday"),
                                ("wednesday", "Wednesday"),
                                ("thursday", "Thursday"),
                                ("friday", "Friday"),
                                ("saturday", "Saturday"),
                                ("sunday", "Sunday"),
                            ],
                            max_length=9,
                        ),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="days",
                    ),
                ),
                (
                    "hours",
                    models.CharField(
                        blank=True,
                        help_text="Such as 12:00-15:00, 20:00-23:00. Empty: all day.",
                        max_length=100,
                        validators=[conversations.hours.validate_shifts],
                        verbose_name="hours",
                    ),
                ),
                (
                    "notice_hours",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="How long before it is wanted an order must be confirmed.",
                        validators=[django.core.validators.MaxValueValidator(1440)],
                        verbose_name="hours of notice",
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
                "verbose_name": "selling hours",
                "verbose_name_plural": "selling hours",
                "ordering": ["id"],
            },
        ),
    ]

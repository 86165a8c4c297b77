from decimal import Decimal

import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("commerce", "0019_variants_and_parcels"),
    ]

    operations = [
        migrations.AddField(
            model_name="order",
            name="deposit",
            field=models.DecimalField(decimal_places=2, max_digits=20, null=True),
        ),
        migrations.AddField(
            model_name="payment",
            name="is_a_deposit",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="quote",
            name="deposit",
            field=models.DecimalField(decimal_places=2, max_digits=20, null=True),
        ),
        migrations.AddField(
            model_name="shop",
            name="least_deposit",
            field=models.DecimalField(
                blank=True,
                decimal_places=2,
                help_text="A customer may pay this share of an order or more now, and the rest later. Empty: no deposits.",
                max_digits=5,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(Decimal("0.01")),
                    django.core.validators.MaxValueValidator(100),
                ],
                verbose_name="smallest deposit (%)",
            ),
        ),
    ]

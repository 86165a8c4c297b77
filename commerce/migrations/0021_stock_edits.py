import django.core.validators
from django.db import migrations, models

import commerce.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("commerce", "0020_deposits"),
    ]

    operations = [
        migrations.AddField(
            model_name="product",
            name="stock_imported",
            field=commerce.models.fields.QuantityField(
                decimal_places=3,
                editable=False,
                max_digits=13,
                null=True,
                validators=[django.core.validators.MinValueValidator(0)],
            ),
        ),
        migrations.AddField(
            model_name="product",
            name="stock_version",
            field=models.PositiveIntegerField(db_default=0, default=0, editable=False),
        ),
    ]

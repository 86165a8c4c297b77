from decimal import Decimal

import django.contrib.postgres.indexes
import django.core.validators
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0027_pronoun"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="business",
            name="message_rate",
            field=models.DecimalField(
                blank=True,
                decimal_places=4,
                help_text="What Meta bills you, for the estimate on Home. Empty: a reply's usual price in your region. A campaign's messages cost more than that.",
                max_digits=5,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(Decimal("0")),
                    django.core.validators.MaxValueValidator(Decimal("1")),
                ],
                verbose_name="price of a message (USD)",
            ),
        ),
        migrations.AlterField(
            model_name="business",
            name="daily_cap",
            field=models.DecimalField(
                blank=True,
                decimal_places=2,
                help_text="You are alerted when the model and the messages together reach it. If the model alone does, customers are answered without it until midnight. Empty: no cap.",
                max_digits=8,
                null=True,
                validators=[django.core.validators.MinValueValidator(Decimal("0"))],
                verbose_name="daily spending cap (USD)",
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=django.contrib.postgres.indexes.BrinIndex(
                autosummarize=True, fields=["created_at", "attempted_at"], name="message_by_time"
            ),
        ),
    ]

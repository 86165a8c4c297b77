from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("commerce", "0021_stock_edits"),
    ]

    operations = [
        migrations.AddField(
            model_name="deliveryoption",
            name="pickup_address",
            field=models.CharField(
                blank=True,
                help_text="For a pickup: the address that the customer is given when they confirm.",
                max_length=200,
                verbose_name="where to collect",
            ),
        ),
    ]

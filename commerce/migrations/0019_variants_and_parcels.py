from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("commerce", "0018_times_and_zones"),
    ]

    operations = [
        migrations.AddField(
            model_name="order",
            name="carrier",
            field=models.CharField(blank=True, max_length=60, verbose_name="carrier"),
        ),
        migrations.AddField(
            model_name="order",
            name="tracking",
            field=models.CharField(blank=True, max_length=300, verbose_name="tracking number or link"),
        ),
        migrations.AddField(
            model_name="product",
            name="variant",
            field=models.CharField(blank=True, help_text="Such as: Black, M", max_length=200, verbose_name="variant"),
        ),
        migrations.AddField(
            model_name="product",
            name="variant_of",
            field=models.CharField(
                blank=True,
                help_text="The name that its sizes and colours share. Customers are shown them as one product.",
                max_length=200,
                verbose_name="variant of",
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
                    ("tracked", "Its carrier or tracking changed"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="product",
            index=models.Index(
                condition=models.Q(("variant_of", ""), _negated=True),
                fields=["variant_of"],
                name="variants_of_a_product",
            ),
        ),
    ]

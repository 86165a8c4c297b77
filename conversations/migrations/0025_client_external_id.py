from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0024_charges"),
    ]

    operations = [
        migrations.AddField(
            model_name="client",
            name="external_id",
            field=models.CharField(
                blank=True,
                help_text="Connections use it to ask your own system about this client. The customer cannot change it.",
                max_length=100,
                verbose_name="id in your system",
            ),
        ),
    ]

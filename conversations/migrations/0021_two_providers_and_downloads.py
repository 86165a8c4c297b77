from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0020_credentials"),
    ]

    operations = [
        migrations.AlterField(
            model_name="job",
            name="lane",
            field=models.CharField(
                choices=[("import", "Import"), ("scenarios", "Scenarios"), ("download", "Download")], max_length=10
            ),
        ),
        migrations.AlterField(
            model_name="message",
            name="status",
            field=models.CharField(
                blank=True,
                choices=[
                    ("received", "Received"),
                    ("held", "Held until the customer writes"),
                    ("queued", "Queued"),
                    ("sending", "Sending"),
                    ("unknown", "Not confirmed"),
                    ("accepted", "Accepted by the provider"),
                    ("sent", "Sent"),
                    ("delivered", "Delivered"),
                    ("read", "Read"),
                    ("failed", "Failed"),
                    ("cancelled", "Not sent"),
                ],
                max_length=10,
            ),
        ),
    ]

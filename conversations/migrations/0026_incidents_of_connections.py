from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0025_client_external_id"),
    ]

    operations = [
        migrations.AlterField(
            model_name="incident",
            name="kind",
            field=models.CharField(max_length=80, primary_key=True, serialize=False),
        ),
    ]

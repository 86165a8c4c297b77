from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("escalations", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="escalation",
            name="only_about",
            field=models.JSONField(default=list),
        ),
    ]

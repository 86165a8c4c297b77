import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0018_no_keys_in_the_log"),
    ]

    operations = [
        migrations.CreateModel(
            name="AbsorbedChat",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="conversations.conversation"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]

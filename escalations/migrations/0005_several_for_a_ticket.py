import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0019_absorbed_chats"),
        ("escalations", "0004_payment_to_check"),
    ]

    operations = [
        migrations.AlterField(
            model_name="escalation",
            name="ticket",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="escalations", to="conversations.ticket"
            ),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0026_incidents_of_connections"),
    ]

    operations = [
        migrations.AddField(
            model_name="business",
            name="pronoun",
            field=models.CharField(
                blank=True,
                choices=[(None, "As is usual in the region"), ("tu", "tú"), ("vos", "vos"), ("usted", "usted")],
                help_text="In Spanish, for the agent and the fixed replies. The usual is vos in Argentina, Uruguay and Paraguay, usted in Colombia and Costa Rica, and tú elsewhere.",
                max_length=5,
                verbose_name="address customers as",
            ),
        ),
    ]

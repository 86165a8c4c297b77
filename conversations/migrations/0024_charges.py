from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0023_notifications"),
    ]

    operations = [
        migrations.AlterField(
            model_name="menuitem",
            name="action",
            field=models.CharField(
                choices=[
                    ("products", "Show products and prices"),
                    ("orders", "Show the customer's orders"),
                    ("tickets", "Show the customer's tickets"),
                    ("balance", "Show what the customer owes"),
                    ("person", "Call a person"),
                    ("offers", "Ask whether they want offers"),
                    ("ask", "Ask the agent the text below"),
                    ("say", "Reply with the text below"),
                ],
                max_length=10,
                verbose_name="action",
            ),
        ),
        migrations.AlterField(
            model_name="template",
            name="purpose",
            field=models.CharField(
                blank=True,
                choices=[
                    ("order_news", "Order news"),
                    ("payment_reminder", "Payment reminder"),
                    ("charge_news", "News of a charge"),
                    ("charge_reminder", "Reminder of a charge"),
                    ("balance_reminder", "Balance reminder"),
                    ("ticket_news", "Ticket news"),
                    ("answer_waiting", "We have an answer for you"),
                ],
                help_text="Leave it empty for one that staff or a campaign send.",
                max_length=20,
                verbose_name="sent automatically as",
            ),
        ),
    ]

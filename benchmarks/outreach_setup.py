"""Sets up a campaign and a webhook in a running server, through its own `shell`."""

CAMPAIGN_TEXT = "Esta semana hay"
CAMPAIGN = """
from django.utils import timezone
from conversations.models import Business, Client, Consent, Template
from conversations.templating import approved_templates
from outreach.models import Campaign, Recipient

approved_templates.sync()
Business.objects.update(quiet_from=None, quiet_until=None, campaign_daily_limit=Recipient.objects.count() + {most})
clients = Client.objects.bulk_create(Client(phone=f"+{{{first_phone} + number}}") for number in range({count}))
Consent.objects.bulk_create(Consent(client=client, given_how="import") for client in clients)
Campaign.objects.create(
    name="Verano", template=Template.objects.first(), values={{"1": "2x1"}}, status="scheduled", send_at=timezone.now()
)
"""
WEBHOOK = """
from outreach.models import Webhook

print(Webhook.objects.create(url="{url}", events=["order.placed", "ticket.opened"]).secret)
"""


def start_campaign(server, provider, count, *, first_phone=5491180000000, most_a_day=None):
    """Gives its recipients' addresses."""
    provider.add_template("oferta", CAMPAIGN_TEXT + " {{1}} en toda la tienda.")
    in_shell(server, CAMPAIGN.format(count=count, first_phone=first_phone, most=most_a_day or count))
    return [f"whatsapp:+{first_phone + number}" for number in range(count)]


def add_webhook(server, url):
    """Gives its secret."""
    return in_shell(server, WEBHOOK.format(url=url)).split()[-1]


def in_shell(server, code):
    done = server.manage("shell", "--command", code)
    assert done.returncode == 0, done.stderr
    return done.stdout

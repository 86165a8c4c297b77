"""Sets up a campaign and a webhook in a running server, through its own `shell`."""

CAMPAIGN = """
from django.utils import timezone
from conversations.models import Business, Client, Consent, Template
from conversations.templating import approved_templates
from outreach.models import Campaign

approved_templates.sync()
Business.objects.update(quiet_from=None, quiet_until=None, campaign_daily_limit={count})
clients = Client.objects.bulk_create(Client(phone=f"+54911{{80000000 + number}}") for number in range({count}))
Consent.objects.bulk_create(Consent(client=client, given_how="import") for client in clients)
Campaign.objects.create(
    name="Verano", template=Template.objects.get(), values="2x1", status="scheduled", send_at=timezone.now()
)
"""
WEBHOOK = """
from outreach.models import Webhook

print(Webhook.objects.create(url="{url}", events=["order.placed", "ticket.opened"]).secret)
"""


def start_campaign(server, twilio, count):
    """Gives its recipients' addresses."""
    twilio.add_template("oferta", "Esta semana hay {{1}} en toda la tienda.")
    _run(server, CAMPAIGN.format(count=count))
    return [f"whatsapp:+54911{80000000 + number}" for number in range(count)]


def add_webhook(server, url):
    """Gives its secret."""
    return _run(server, WEBHOOK.format(url=url)).split()[-1]


def _run(server, code):
    done = server.manage("shell", "--command", code)
    assert done.returncode == 0, done.stderr
    return done.stdout

from outreach.models.campaigns import Campaign, Recipient
from outreach.models.webhooks import Delivery, EventType, Webhook

__all__ = ["Campaign", "Delivery", "EventType", "Recipient", "Webhook"]

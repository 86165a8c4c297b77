from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from conversations.models.clients import Client


class Consent(models.Model):
    """A client's agreement to be sent offers. It is kept once withdrawn, as proof of when it held."""

    class Way(models.TextChoices):
        CHAT = "chat", _("In the chat")
        STAFF = "staff", _("Recorded by staff")
        IMPORT = "import", _("By import")
        OPT_OUT = "opt_out", _("They opted out")
        WHATSAPP = "whatsapp", _("They stopped offers in WhatsApp")

    client = models.ForeignKey(Client, models.CASCADE, related_name="consents")
    given_at = models.DateTimeField(default=timezone.now)
    given_how = models.CharField(max_length=10, choices=Way)
    evidence = models.TextField(blank=True)  # the question that they answered, or staff's note
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    withdrawn_at = models.DateTimeField(null=True)
    withdrawn_how = models.CharField(max_length=10, choices=Way, blank=True)

    class Meta:
        default_permissions = ()
        ordering = ["-given_at"]
        constraints = [
            models.UniqueConstraint(fields=["client"], condition=Q(withdrawn_at=None), name="one_consent_in_force")
        ]

    def __str__(self) -> str:
        return f"{self.client} · {self.given_at:%Y-%m-%d}"


class Refusal(models.Model):
    """A client's no to offers, whether or not they had ever agreed. It ends their consent, and no import undoes it."""

    BUTTON_ID = "offers_no"  # of each button of ours that stops offers, on a template too

    client = models.ForeignKey(Client, models.CASCADE, related_name="refusals")
    at = models.DateTimeField(default=timezone.now)
    how = models.CharField(max_length=10, choices=Consent.Way)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    class Meta:
        default_permissions = ()
        ordering = ["-at"]

    def __str__(self) -> str:
        return f"{self.client} · {self.at:%Y-%m-%d}"

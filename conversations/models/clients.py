from decimal import Decimal
from typing import Any

from django.core.validators import MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from common import prepared
from common.text import fold


class ClientCategory(models.Model):
    name = models.CharField(_("name"), max_length=60, unique=True)
    credit_limit = models.DecimalField(
        _("credit limit"),
        max_digits=20,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(Decimal(0))],
        help_text=_(
            "The most that each client may owe by ordering on account. Past it, a person decides. Empty: no limit."
        ),
    )

    class Meta:
        verbose_name = _("client category")
        verbose_name_plural = _("client categories")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class ClientQuerySet(models.QuerySet["Client"]):
    def is_blocked(self, pk: int) -> bool:
        return prepared.run("SELECT 1 FROM conversations_client WHERE id = %s AND blocked", [pk]).rowcount > 0

    def by_id(self, pk: int) -> "Client":
        return prepared.rows(self.model, "SELECT * FROM conversations_client WHERE id = %s", [pk])[0]

    def known_as(self, *, phone: str | None, user_id: str | None) -> list["Client"]:
        """Up to two, when the phone and the user id have been seen apart."""
        return prepared.rows(
            self.model, "SELECT * FROM conversations_client WHERE phone = %s OR user_id = %s", [phone, user_id]
        )

    def also_known_as(self, *, phone: str | None, user_id: str | None) -> "Client | None":
        sql = """SELECT * FROM conversations_client
                 WHERE id = (SELECT client_id FROM conversations_alias WHERE key IN (%s, %s) LIMIT 1)"""
        return prepared.first(self.model, sql, [phone, user_id])


class Client(models.Model):
    # A lookup key that is the same for every spelling of the number (identity.phone_key). Never an address.
    phone = models.CharField(_("phone"), max_length=20, unique=True, null=True, blank=True)
    user_id = models.CharField(
        _("WhatsApp user id"), max_length=200, unique=True, null=True, blank=True, editable=False
    )
    profile_name = models.CharField(_("WhatsApp name"), max_length=200, blank=True, editable=False)
    name = models.CharField(_("name"), max_length=200, blank=True)
    company = models.CharField(_("company"), max_length=200, blank=True)
    email = models.EmailField(_("email"), blank=True)
    tax_id = models.CharField(_("tax id"), max_length=40, blank=True)
    external_id = models.CharField(
        _("id in your system"),
        max_length=100,
        blank=True,
        help_text=_("Connections use it to ask your own system about this client. The customer cannot change it."),
    )
    delivery_address = models.CharField(_("delivery address"), max_length=300, blank=True)
    category = models.ForeignKey(ClientCategory, models.PROTECT, verbose_name=_("category"), null=True, blank=True)
    blocked = models.BooleanField(
        _("blocked"), default=False, help_text=_("Their messages are kept, but nothing is sent to them.")
    )
    search_text = models.TextField(editable=False, blank=True)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    objects = ClientQuerySet.as_manager()

    class Meta:
        verbose_name = _("client")
        verbose_name_plural = _("clients")
        permissions = [("erase_client", _("Can export and erase a client's data"))]

    def __str__(self) -> str:
        return self.name or self.profile_name or self.company or self.phone or self.user_id or f"#{self.pk}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.refresh_search_text()
        super().save(*args, **kwargs)

    def refresh_search_text(self) -> None:
        self.search_text = fold(f"{self.name} {self.company} {self.profile_name} {self.phone or ''}")


class Alias(models.Model):
    """The phone or the user id of a record that staff merged into this client. Messages from it are this client's."""

    client = models.ForeignKey(Client, models.CASCADE, related_name="aliases")
    key = models.CharField(max_length=200, unique=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.key

import copy
from collections.abc import Collection
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from babel import UnknownLocaleError
from babel.dates import get_date_format
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from conversations import hours, money, phrases

# By region, where shops do not say "tú".
USUAL_PRONOUNS = {"AR": "vos", "UY": "vos", "PY": "vos", "CO": "usted", "CR": "usted"}


def _day(name: Any) -> "models.CharField[str, str]":
    return models.CharField(name, max_length=100, blank=True, validators=[hours.validate_shifts])


class Business(models.Model):
    """One row: everything that the owner decides."""

    class ReplyMode(models.TextChoices):
        AUTO = "auto", _("Go out by themselves")
        APPROVE = "approve", _("Wait for staff to approve them")

    class Pronoun(models.TextChoices):
        TU = "tu", "tú"
        VOS = "vos", "vos"
        USTED = "usted", "usted"

        __empty__ = _("As is usual in the region")

    name = models.CharField(_("name"), max_length=120)
    persona = models.TextField(
        _("persona"), blank=True, max_length=4000, help_text=_("What the business does and how the agent should speak.")
    )
    language = models.CharField(
        _("language"),
        max_length=2,
        choices=[("es", "Español"), ("en", "English")],
        default="es",
        help_text=_("Of alerts, and of fixed replies until a customer writes in another."),
    )
    pronoun = models.CharField(
        _("address customers as"),
        max_length=5,
        choices=Pronoun,
        blank=True,
        help_text=_(
            "In Spanish, for the agent and the fixed replies. The usual is vos in Argentina, Uruguay and Paraguay, "
            "usted in Colombia and Costa Rica, and tú elsewhere."
        ),
    )
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC", validators=[hours.validate_zone])
    currency = models.CharField(
        _("currency"), max_length=3, default="USD", validators=[money.validate_currency], help_text="USD, EUR, MXN…"
    )
    locale = models.CharField(
        _("regional format"),
        max_length=12,
        default="es_US",
        validators=[money.validate_locale],
        help_text=_("Language and country, such as es_MX or en_GB. For amounts and local phone numbers."),
    )
    monday = _day(_("Monday"))
    tuesday = _day(_("Tuesday"))
    wednesday = _day(_("Wednesday"))
    thursday = _day(_("Thursday"))
    friday = _day(_("Friday"))
    saturday = _day(_("Saturday"))
    sunday = _day(_("Sunday"))
    closed_dates = models.TextField(
        _("closed dates"),
        blank=True,
        validators=[hours.validate_closed],
        help_text=_("One a line: 2027-03-24, 2027-01-04..2027-01-15, or 12-25 for every year."),
    )
    special_hours = models.TextField(
        _("special hours"),
        blank=True,
        validators=[hours.validate_special],
        help_text=_(
            "One a line, a date and then its hours: 2027-04-01 09:00-13:00, or 12-31 09:00-13:00 for every year."
        ),
    )
    reminder_minutes = models.PositiveIntegerField(
        _("alert again after (minutes)"), default=15, validators=[MinValueValidator(1)]
    )
    idle_minutes = models.PositiveIntegerField(
        _("return idle chats to the bot after (minutes)"),
        null=True,
        blank=True,
        default=240,
        validators=[MinValueValidator(1)],
        help_text=_("Empty: never."),
    )
    reply_mode = models.CharField(
        _("the model's replies"),
        max_length=10,
        choices=ReplyMode,
        default=ReplyMode.AUTO,
        help_text=_("Fixed replies, tapped buttons and the simulator never wait."),
    )
    approve_only_when_open = models.BooleanField(
        _("approve only in opening hours"),
        default=False,
        help_text=_("While the business is closed, replies go out by themselves."),
    )
    draft_minutes = models.PositiveIntegerField(
        _("alert about a draft after (minutes)"),
        default=5,
        validators=[MinValueValidator(1)],
        help_text=_("The customer is then told, once, that an answer is coming."),
    )
    ask_for_ratings = models.BooleanField(
        _("ask for a rating"), default=False, help_text=_("After a resolved handoff or a delivered order.")
    )
    digest_time = models.TimeField(
        _("send a daily digest at"),
        null=True,
        blank=True,
        help_text=_("The day before in figures, sent to where the alerts go. Empty: never."),
    )
    paused = models.BooleanField(
        _("pause the bot"), default=False, help_text=_("Every customer who writes goes to the inbox.")
    )
    daily_cap = models.DecimalField(
        _("daily spending cap (USD)"),
        max_digits=8,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(Decimal(0))],
        help_text=_(
            "You are alerted when the model and the messages together reach it. If the model alone does, customers "
            "are answered without it until midnight. Empty: no cap."
        ),
    )
    message_rate = models.DecimalField(
        _("price of a message (USD)"),
        max_digits=5,
        decimal_places=4,
        null=True,
        blank=True,
        validators=[MinValueValidator(Decimal(0)), MaxValueValidator(Decimal(1))],
        help_text=_(
            "What Meta bills you, for the estimate on Home. Empty: a reply's usual price in your region. "
            "A campaign's messages cost more than that."
        ),
    )
    retention_days = models.PositiveIntegerField(
        _("delete messages after (days)"),
        null=True,
        blank=True,
        validators=[MinValueValidator(7)],
        help_text=_("Empty: keep them."),
    )
    quiet_from = models.TimeField(_("quiet from"), null=True, blank=True, default=time(21))
    quiet_until = models.TimeField(_("quiet until"), null=True, blank=True, default=time(8))
    campaign_daily_limit = models.PositiveIntegerField(
        _("campaign messages in 24 hours"),
        default=200,
        help_text=_("Keep it under WhatsApp's limit for your number, which begins at 250 and counts notices too."),
    )
    require_two_step = models.BooleanField(
        _("require two-step sign-in"),
        default=False,
        help_text=_("Everybody, you too, must then set up an authenticator app before going on."),
    )

    _customers_language = ""  # see `speaking`
    _own_replies: dict[str, str] | None = None  # see `with_replies_read`

    class Meta:
        verbose_name = _("business")
        verbose_name_plural = _("business")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_business")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Business":
        return cls.objects.first() or cls(pk=1)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def region(self) -> str:
        return self.locale.partition("_")[2]

    @property
    def pronoun_in_use(self) -> Pronoun:
        return self.Pronoun(self.pronoun or USUAL_PRONOUNS.get(self.region, self.Pronoun.TU))

    @property
    def week(self) -> tuple[str, ...]:
        """Each day's hours, as they were typed."""
        return (self.monday, self.tuesday, self.wednesday, self.thursday, self.friday, self.saturday, self.sunday)

    @property
    def schedule(self) -> hours.Schedule:
        return hours.parse_schedule(self.zone, self.week, self.closed_dates, self.special_hours)

    def now(self) -> datetime:
        return timezone.now().astimezone(self.zone)

    def is_closed(self) -> bool:
        return self.schedule.next_opening(self.now()) is not None

    @property
    def writes_the_day_first(self) -> bool:
        try:
            pattern: str = get_date_format("short", self.locale).pattern
        except (ValueError, UnknownLocaleError):  # in a form, before that field is checked
            return True
        return pattern.find("d") < pattern.find("M")

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        """Dates may be typed in the local way. YAML gives a lone one as a date, and not as text."""
        self.closed_dates = hours.with_stored_dates(str(self.closed_dates or ""), day_first=self.writes_the_day_first)
        self.special_hours = hours.special_with_stored_dates(
            str(self.special_hours or ""), day_first=self.writes_the_day_first
        )
        super().clean_fields(exclude)

    def clean(self) -> None:
        if any(self.week) and all(hours.says_closed(day) for day in self.week if day):
            raise ValidationError(_("Give the hours of the days on which you open. With none, it is always open."))
        if (self.quiet_from is None) != (self.quiet_until is None):
            raise ValidationError({"quiet_until": _("Give both times, or neither.")})

    def next_quiet_hours(self) -> datetime | None:
        """When they begin, which is in the past while they last. None if there are none."""
        if self.quiet_from is None or self.quiet_until is None or self.quiet_from == self.quiet_until:
            return None
        now = self.now()
        last_day = now.date() if now.time() < self.quiet_until else now.date() + timedelta(days=1)
        first_day = last_day if self.quiet_from < self.quiet_until else last_day - timedelta(days=1)
        return datetime.combine(first_day, self.quiet_from, self.zone)

    def is_quiet(self) -> bool:
        begins = self.next_quiet_hours()
        return begins is not None and begins <= self.now()

    def wants_approval(self) -> bool:
        """Whether a reply that the model writes now must wait for staff."""
        if self.reply_mode != self.ReplyMode.APPROVE:
            return False
        return not self.approve_only_when_open or not self.is_closed()

    def money(self, amount: Decimal) -> str:
        return money.show(amount, self.currency, self.locale)

    def speaking(self, language: str) -> "Business":
        """A copy whose fixed replies are in that language, which is a conversation's and may be empty."""
        business = copy.copy(self)
        business._customers_language = language
        return business

    def with_replies_read(self) -> "Business":
        """A copy whose `say` makes no query, for writing a long list."""
        business = copy.copy(self)
        business._own_replies = dict(FixedReply.objects.values_list("key", "text"))
        return business

    @property
    def reply_language(self) -> str:
        return self._customers_language or self.language

    def say(self, key: str, **values: object) -> str:
        """A fixed reply. In the business's own language, it is in the owner's words where they changed it."""
        if self.reply_language != self.language:
            own = None
        elif self._own_replies is not None:
            own = self._own_replies.get(key)
        else:
            own = FixedReply.objects.filter(key=key).values_list("text", flat=True).first()
        text = own or phrases.default(key, self.reply_language, pronoun=self.pronoun_in_use)
        return phrases.fill(text, {"business": self.name, **values})


class FixedReply(models.Model):
    key = models.CharField(_("reply"), max_length=60, unique=True)
    text = models.TextField(_("text"), max_length=1000)
    sample = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("fixed reply")
        verbose_name_plural = _("fixed replies")
        ordering = ["key"]

    def __str__(self) -> str:
        return self.key

    def clean(self) -> None:
        """Any reply may use {business}. Its other placeholders must be those of the built-in text."""
        if self.key not in phrases.catalogue():
            return
        needed = phrases.placeholders(phrases.default(self.key, "en")) - {"business"}
        used = phrases.placeholders(self.text) - {"business"}
        if used != needed:
            names = " ".join("{" + name + "}" for name in sorted(needed)) or "—"
            raise ValidationError({"text": _("It must use exactly these placeholders: %s") % names})


class MenuItem(models.Model):
    class Action(models.TextChoices):
        PRODUCTS = "products", _("Show products and prices")
        ORDERS = "orders", _("Show the customer's orders")
        TICKETS = "tickets", _("Show the customer's tickets")
        BALANCE = "balance", _("Show what the customer owes")
        PERSON = "person", _("Call a person")
        OFFERS = "offers", _("Ask whether they want offers")
        ASK = "ask", _("Ask the agent the text below")
        SAY = "say", _("Reply with the text below")

    title = models.CharField(_("title"), max_length=24, unique=True)
    action = models.CharField(_("action"), max_length=10, choices=Action)
    text = models.TextField(_("text"), blank=True, max_length=1500)
    position = models.PositiveIntegerField(_("position"), default=0)
    sample = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("menu item")
        verbose_name_plural = _("main menu")
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.title

    def clean(self) -> None:
        if self.action in (self.Action.ASK, self.Action.SAY) and not self.text.strip():
            raise ValidationError({"text": _("This action needs a text.")})

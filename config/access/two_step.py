"""Two-step sign-in: a code from an authenticator app, or one of the recovery codes."""

import base64
import math
import re

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django_otp.models import Device
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from config.access import sessions

RECOVERY_CODES = 10
APP_CODE = re.compile(r"\d{6}")


class CodeRefused(Exception):
    """Its message tells the user why."""


def is_on(user: User) -> bool:
    return bool(TOTPDevice.objects.filter(user=user, confirmed=True).exists())


def phone_being_set_up(user: User) -> TOTPDevice | None:
    return TOTPDevice.objects.filter(user=user, confirmed=False).first()


def begin_setting_up(user: User) -> None:
    """Makes a new secret. Their present phone, if any, works until the new one has given a code."""
    TOTPDevice.objects.filter(user=user, confirmed=False).delete()
    TOTPDevice.objects.create(user=user, name="app", confirmed=False)


def key_for_typing(app: TOTPDevice) -> str:
    return " ".join(re.findall("....", base64.b32encode(app.bin_key).decode()))


def device_that_accepts(user: User, typed: str, *, of_a_new_phone: bool = False) -> Device:
    """Each code works once. After a wrong one, django-otp refuses any for a pause that doubles each time.

    Raises CodeRefused. The caller's transaction must commit all the same, or the wrong code would not count.
    """
    code = re.sub(r"[\s-]", "", typed).lower()
    model = TOTPDevice if APP_CODE.fullmatch(code) else StaticDevice
    device = model.objects.select_for_update().filter(user=user, confirmed=not of_a_new_phone).first()
    if device:
        is_allowed, pause = device.verify_is_allowed()
        if not is_allowed:
            seconds = math.ceil((pause["locked_until"] - timezone.now()).total_seconds())
            problem = _("After a wrong code there is a pause, so this one was not checked. Try again in %(seconds)s s.")
            raise CodeRefused(problem % {"seconds": seconds})
        if device.verify_token(code):
            return device
    raise CodeRefused(_("That code is wrong, or was already used. Wait a little, and try the next."))


@transaction.atomic
def switch_on(phone: TOTPDevice) -> None:
    """It takes the place of any earlier phone, and there are new recovery codes."""
    TOTPDevice.objects.filter(user=phone.user).exclude(pk=phone.pk).delete()
    phone.confirmed = True
    phone.save(update_fields=["confirmed"])
    make_recovery_codes(phone.user)


@transaction.atomic
def make_recovery_codes(user: User) -> None:
    """The earlier ones stop working."""
    device, _created = StaticDevice.objects.get_or_create(user=user, name="recovery")
    device.token_set.all().delete()
    for _one in range(RECOVERY_CODES):
        device.token_set.create(token=StaticToken.random_token())


def recovery_codes(user: User) -> list[str]:
    """Returns those that are still unused."""
    return list(StaticToken.objects.filter(device__user=user).order_by("pk").values_list("token", flat=True))


@transaction.atomic
def switch_off(user: User, *, keeping_session: str | None = None) -> None:
    """It signs them out, because a lost phone would otherwise stay signed in with no second step."""
    TOTPDevice.objects.filter(user=user).delete()
    StaticDevice.objects.filter(user=user).delete()
    sessions.end_all(user, but=keeping_session)

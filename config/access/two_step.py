"""Two-step sign-in: a code from an authenticator app, or one of the recovery codes."""

import base64
import re

from django.contrib.auth.models import User
from django.db import transaction
from django_otp.models import Device
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

RECOVERY_CODES = 10
APP_CODE = re.compile(r"\d{6}")


def is_on(user: User) -> bool:
    return bool(TOTPDevice.objects.filter(user=user, confirmed=True).exists())


@transaction.atomic
def app_being_set_up(user: User) -> TOTPDevice:
    """The same each time, so that a reload or a second tab shows the code that was scanned."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    return TOTPDevice.objects.get_or_create(user=user, name="app", defaults={"confirmed": False})[0]


def key_for_typing(app: TOTPDevice) -> str:
    return " ".join(re.findall("....", base64.b32encode(app.bin_key).decode()))


@transaction.atomic
def device_that_accepts(user: User, typed: str) -> Device | None:
    """Each code works once. After a wrong one, django-otp refuses any for a pause that doubles each time."""
    code = re.sub(r"[\s-]", "", typed).lower()
    model = TOTPDevice if APP_CODE.fullmatch(code) else StaticDevice
    device = model.objects.select_for_update().filter(user=user).first()
    return device if device and device.verify_token(code) else None


@transaction.atomic
def switch_on(app: TOTPDevice) -> list[str]:
    """Gives the recovery codes."""
    app.confirmed = True
    app.save(update_fields=["confirmed"])
    return new_recovery_codes(app.user)


@transaction.atomic
def new_recovery_codes(user: User) -> list[str]:
    """The earlier ones stop working."""
    device, _created = StaticDevice.objects.get_or_create(user=user, name="recovery")
    device.token_set.all().delete()
    return [device.token_set.create(token=StaticToken.random_token()).token for _one in range(RECOVERY_CODES)]


def recovery_codes_left(user: User) -> int:
    return int(StaticToken.objects.filter(device__user=user).count())


@transaction.atomic
def switch_off(user: User) -> None:
    TOTPDevice.objects.filter(user=user).delete()
    StaticDevice.objects.filter(user=user).delete()

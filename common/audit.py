"""Staff actions on custom pages go to admin's own log, beside those of its ordinary pages."""

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import User
from django.db.models import Model


def record(user: User, target: Model, action: object) -> None:
    LogEntry.objects.log_actions(user.pk, [target], CHANGE, str(action), single_object=True)

"""Looking at the inbox, and letting time pass."""

from datetime import timedelta

import time_machine
from django.contrib.auth.models import User
from django.utils import timezone

from escalations import reminders
from escalations.inbox import listing
from tests.customers import work


def later(**time):
    return time_machine.travel(timezone.now() + timedelta(**time))


def leave_alone(**time):
    with later(**time):
        reminders.check()
        work()


def listed(view="waiting", *, query="", user=None, label=None):
    return listing.rows(view, user=user or User(pk=0), query=query, count=1000, label=label)


def is_waiting(customer):
    return customer.conversation in listed()

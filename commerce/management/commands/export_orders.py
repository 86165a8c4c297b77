from typing import Any

from django.core.management.base import BaseCommand

from commerce import exporting
from commerce.models import Order


class Command(BaseCommand):
    help = "Writes the orders of real customers as CSV to standard output, a row per line."

    def handle(self, **options: Any) -> str:
        return exporting.orders(Order.objects.filter(conversation__sandbox=False))

from typing import Any

from django.core.management.base import BaseCommand

from commerce import exporting
from commerce.models import Product


class Command(BaseCommand):
    help = "Writes the catalogue as CSV to standard output."

    def handle(self, **options: Any) -> str:
        return exporting.products(Product.objects.all())

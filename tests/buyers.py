"""A customer of the business in tests/deli, or of the pizzeria, whose model calls the tools that a test names."""

from datetime import UTC, datetime

from commerce.models import Product
from tests.customers import Customer
from tests.fakes.claude import calls, says


def dish(sku, quantity=1, note="", **options):
    """An item with options. An underscore in a code stands for a hyphen."""
    picked = [{"code": code.replace("_", "-"), "quantity": count} for code, count in options.items()]
    return {"sku": sku, "quantity": quantity, "options": picked} | ({"note": note} if note else {})


def items(wanted):
    """From quantities by SKU. A list of dishes is left as it is."""
    if isinstance(wanted, list):
        return wanted
    return [{"sku": sku, "quantity": quantity} for sku, quantity in wanted.items()]


def at(when):
    """Such as "Wed 13:00", in the pizzeria's week, which begins on Tuesday 2 March 2027."""
    day, clock = when.split()
    number = 2 + ["Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "Mon"].index(day)
    return datetime.fromisoformat(f"2027-03-{number:02}T{clock}:00-03:00").astimezone(UTC)


def stock(sku):
    return Product.objects.get(sku=sku).stock


def titles(buyer):
    return [title for _id, title in buyer.received[-1].options]


def tap(buyer, *wanted):
    for title in wanted:
        place = next(place for place, shown in enumerate(titles(buyer)) if title in shown)
        heard = buyer.tap(buyer.received[-1], place)
    return heard


class Buyer(Customer):
    SAYS = "Te paso lo que necesito"

    def __init__(self, twilio, claude, address=None):
        super().__init__(twilio, address)
        self.claude = claude

    def call(self, tool, reply="", **arguments):
        """The tool's result."""
        self.claude.will(calls(tool, **arguments), says(reply), says("Bien."))
        self.ask(self.SAYS)
        return self.result

    def refused(self, tool, **arguments):
        result = self.call(tool, reply="No se puede.", **arguments)
        assert "error_type" in result, f"{tool} was accepted"
        return result

    def quote(self, wanted, delivery="retiro", **arguments):
        """The message with the buttons."""
        result = self.call("quote_order", items=items(wanted), delivery=delivery, **arguments)
        assert "quote_ref" in result, result
        return self.received[-1]

    def order(self, wanted, delivery="retiro", **arguments):
        self.tap(self.quote(wanted, delivery, **arguments))
        return self.conversation.orders.first()

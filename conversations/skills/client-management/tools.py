from django.core.exceptions import ValidationError

from common.text import one_line
from conversations.context import TurnContext
from conversations.models import Client
from skills_app.tools import ErrorType, Json, ToolError, skill_tool, text_parameter

NAME = text_parameter("The person's name, as they gave it.", 200, nullable=True)
COMPANY = text_parameter("Their business's name.", 200, nullable=True)
FIELDS = ("name", "company", "email", "tax_id", "delivery_address")


@skill_tool()
def find_client(ctx: TurnContext) -> Json:
    """Returns what is on record about the customer who is writing."""
    return _describe(Client.objects.get(pk=ctx.client.pk))


@skill_tool({"name": NAME, "company": COMPANY}, writes=True, replaces=True)
def create_client(ctx: TurnContext, name: str | None = None, company: str | None = None) -> Json:
    """Records the customer's name or company when they say it. Safe if they are already on record."""
    return _save(ctx, name=name, company=company)


@skill_tool(
    {
        "name": NAME,
        "company": COMPANY,
        "email": text_parameter("Their email address.", 254, nullable=True),
        "tax_id": text_parameter("Their tax number, for invoices.", 40, nullable=True),
        "delivery_address": text_parameter("Where they usually want deliveries.", 300, nullable=True),
    },
    writes=True,
    replaces=True,
)
def update_client(
    ctx: TurnContext,
    name: str | None = None,
    company: str | None = None,
    email: str | None = None,
    tax_id: str | None = None,
    delivery_address: str | None = None,
) -> Json:
    """Changes the details that you give and leaves the rest. Only staff can change a client's category."""
    return _save(ctx, name=name, company=company, email=email, tax_id=tax_id, delivery_address=delivery_address)


def _save(ctx: TurnContext, **given: str | None) -> Json:
    client = ctx.lock().client
    changes = {field: one_line(value) for field, value in given.items() if value and value.strip()}
    for field, value in changes.items():
        setattr(client, field, value)
    unchanged = [field.name for field in Client._meta.fields if field.name not in changes]
    try:
        client.clean_fields(exclude=unchanged)
    except ValidationError as error:
        raise ToolError(ErrorType.BAD_ARGUMENTS, f"Not valid: {', '.join(error.message_dict)}. Ask again.") from error
    client.save(update_fields=[*changes, "search_text"])
    return _describe(client)


def _describe(client: Client) -> Json:
    details = {field: getattr(client, field) or None for field in FIELDS}
    return {
        "registered": bool(client.name or client.company),
        **details,
        "category": client.category.name if client.category else None,
    }

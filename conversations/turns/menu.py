"""The main menu."""

from conversations import options
from conversations.context import TurnContext
from conversations.models import Business, MenuItem, Message, Reason
from conversations.options import Option
from conversations.turns import handoffs
from skills_app import registry
from skills_app.tools import Call, Staged

Action = MenuItem.Action
Kind = Message.Kind
CALLS = {
    Action.PRODUCTS: Call("search_products", {"query": ""}),
    Action.ORDERS: Call("list_orders"),
    Action.TICKETS: Call("find_open_tickets"),
    Action.BALANCE: Call("get_balance"),
    Action.OFFERS: Call("ask_about_offers"),
}
DEFAULT_ITEMS = [Action.PRODUCTS, Action.ORDERS, Action.TICKETS, Action.PERSON]


def greet(ctx: TurnContext) -> None:
    business = ctx.business
    name = business.name or business.say("our_business")
    text = business.say("main_menu", greeting=_greeting(business), business=name)
    ctx.stage(Staged(text, main_options(ctx)))


def main_options(ctx: TurnContext) -> list[Option]:
    """The owner's items, or a plain set until they make some. Those of a skill that is off are left out."""
    items = list(MenuItem.objects.all())
    if not items:
        items = [MenuItem(title=ctx.business.say(f"menu_{action}"), action=action) for action in DEFAULT_ITEMS]
    return [option for item in items if (option := _option(ctx, item))]


def person_option(ctx: TurnContext) -> Option:
    arguments = handoffs.summary(ctx, Reason.CLIENT_REQUESTED)
    return options.call("menu_person", ctx.business.say("menu_person"), handoffs.TOOL, **arguments)


def answers_an_offer(ctx: TurnContext) -> bool:
    """Returns whether the customer is replying to a campaign's message: our last one, or one that they quote."""
    quoted = [quote.id for message in ctx.pending if (quote := message.info.quote) and quote.kind == Kind.TEMPLATE]
    replied_to = [*options.last_turn(ctx.earlier)[-1:], *Message.objects.filter(pk__in=quoted)]
    return any(message.is_an_offer for message in replied_to)


def _option(ctx: TurnContext, item: MenuItem) -> Option | None:
    option_id = f"menu_{item.pk or item.action}"
    if item.action == Action.PERSON:
        return {**person_option(ctx), "id": option_id, "title": item.title}
    if item.action == Action.ASK:
        return {"id": option_id, "title": item.title, "ask": item.text}
    if item.action == Action.SAY:
        return {"id": option_id, "title": item.title, "say": item.text}
    call = CALLS[Action(item.action)]
    if call.tool not in registry.tools(ctx):
        return None
    return options.call(option_id, item.title, call.tool, **call.arguments)


def _greeting(business: Business) -> str:
    hour = business.now().hour
    evening_from = 20 if business.reply_language == "es" else 18  # "buenas noches" begins later than "good evening"
    if 5 <= hour < 12:
        return business.say("good_morning")
    if 12 <= hour < evening_from:
        return business.say("good_afternoon")
    return business.say("good_evening")

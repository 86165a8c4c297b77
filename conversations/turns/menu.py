"""The main menu."""

from conversations import options
from conversations.context import TurnContext
from conversations.models import MenuItem, Reason
from conversations.options import Option
from conversations.turns.handoffs import summary
from skills_app import registry
from skills_app.tools import Staged

Action = MenuItem.Action
TOOLS = {
    Action.PRODUCTS: ("search_products", {"query": ""}),
    Action.ORDERS: ("list_orders", {}),
    Action.TICKETS: ("find_open_tickets", {}),
}


def greet(ctx: TurnContext) -> None:
    business, hour = ctx.business, ctx.business.now().hour
    evening = 20 if business.language == "es" else 18
    greeting = "good_morning" if 5 <= hour < 12 else "good_afternoon" if 12 <= hour < evening else "good_evening"
    name = business.name or business.say("our_business")
    ctx.stage(Staged(business.say("main_menu", greeting=business.say(greeting), business=name), main_options(ctx)))


def main_options(ctx: TurnContext) -> list[Option]:
    """The owner's items, or a plain set until they make some. Those of a skill that is off are left out."""
    items = list(MenuItem.objects.all()) or [
        MenuItem(title=ctx.business.say(f"menu_{action}"), action=action) for action in (*TOOLS, Action.PERSON)
    ]
    available = registry.tools(ctx)
    offered = []
    for item in items:
        option_id, action = f"menu_{item.pk or item.action}", Action(item.action)
        if action == Action.PERSON:
            offered.append(person_option(ctx) | {"id": option_id, "title": item.title})
        elif action not in TOOLS:
            offered.append({"id": option_id, "title": item.title, action.value: item.text})
        elif TOOLS[action][0] in available:
            offered.append(options.call(option_id, item.title, TOOLS[action][0], **TOOLS[action][1]))
    return offered


def person_option(ctx: TurnContext) -> Option:
    arguments = summary(ctx, Reason.CLIENT_REQUESTED)
    return options.call("menu_person", ctx.business.say("menu_person"), "escalate_to_human", **arguments)

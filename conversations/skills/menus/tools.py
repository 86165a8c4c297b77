from conversations.context import TurnContext
from conversations.options import BY_THE_MODEL
from conversations.outbound import formatting
from skills_app.tools import ErrorType, Json, Option, Staged, ToolError, skill_tool, text_parameter

OPTION = {
    "type": "object",
    "properties": {
        "id": text_parameter("What you will be given when it is chosen, such as a SKU.", 500),
        "title": text_parameter("What the customer sees. Up to 20 characters fit on a button.", 500),
    },
    "required": ["id", "title"],
    "additionalProperties": False,
}


@skill_tool(
    {
        "text": text_parameter("The question that goes above the options.", 4000),
        "options": {"type": "array", "items": OPTION, "minItems": 1, "maxItems": 100},
    },
    last_word=True,
)
def show_options(ctx: TurnContext, text: str, options: list[Option]) -> Json:
    """Sends a question with options to tap: buttons for up to 3, a list for up to 10, numbered text otherwise."""
    if len({option["id"] for option in options}) < len(options):
        raise ToolError(ErrorType.BAD_ARGUMENTS, "Each option needs an id of its own.")
    ctx.stage(Staged(formatting.to_whatsapp(text), options, topic=BY_THE_MODEL, by_model=True))
    return {"sent": True, "note": "The question and its options go out with this turn. Do not repeat them."}


@skill_tool({"text": text_parameter("The question.", 1000)}, last_word=True)
def ask_for_address(ctx: TurnContext, text: str) -> Json:
    """Asks for an address, with a button to send their location where WhatsApp has one. They may type it too."""
    ctx.stage(Staged(formatting.to_whatsapp(text), topic=BY_THE_MODEL, by_model=True, asks_for_a_location=True))
    return {"sent": True, "note": "The question goes out with this turn. Do not repeat it."}

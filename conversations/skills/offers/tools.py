from conversations import options, transitions
from conversations.context import TurnContext
from conversations.models import Business, Consent
from conversations.transitions import consents
from skills_app.tools import Json, Staged, skill_tool


@skill_tool(last_word=True)
def ask_about_offers(ctx: TurnContext) -> Json:
    """Asks, with buttons, whether this customer wants to be sent offers on WhatsApp. Only their tap subscribes them."""
    say = ctx.business.say
    buttons = [
        options.call("offers_yes", say("offers_yes"), "answer_about_offers", wanted=True),
        options.call("offers_no", say("offers_no"), "answer_about_offers", wanted=False),
    ]
    ctx.stage(Staged(_question(ctx.business), buttons))
    return {"asked": True}


@skill_tool({"wanted": {"type": "boolean"}}, writes=True, with_staff=True, for_buttons=True)
def answer_about_offers(ctx: TurnContext, wanted: bool) -> Json:
    """Records the answer that the customer tapped."""
    conversation = ctx.lock()
    if wanted:
        transitions.opt_in(conversation)
        consents.give(conversation.client_id, Consent.Way.CHAT, evidence=_question(ctx.business))
    else:
        consents.withdraw(conversation.client_id, Consent.Way.CHAT)
    ctx.stage(Staged(ctx.business.say("offers_on" if wanted else "offers_off"), durable=True))
    return {"wanted": wanted}


def _question(business: Business) -> str:
    """WhatsApp wants it to name the business and the kind of message."""
    return business.say("offers_question", business=business.name or business.say("our_business"))

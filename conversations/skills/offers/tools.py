from conversations import options, transitions
from conversations.context import TurnContext
from conversations.models import Business, Consent
from conversations.transitions import consents
from conversations.wording import intents
from conversations.wording.intents import Intent
from skills_app.tools import Json, Staged, skill_tool

YES = "offers_yes"


@skill_tool(last_word=True)
def ask_about_offers(ctx: TurnContext) -> Json:
    """Asks, with buttons, whether this customer wants to be sent offers on WhatsApp. Only their tap subscribes them."""
    say = ctx.business.say
    buttons = [
        options.call(YES, say("offers_yes"), "answer_about_offers", wanted=True),
        options.stop_offers(ctx.business),
    ]
    ctx.stage(Staged(_question(ctx.business), buttons))
    return {"asked": True}


@skill_tool({"wanted": {"type": "boolean"}}, writes=True, with_staff=True, for_buttons=True)
def answer_about_offers(ctx: TurnContext, wanted: bool) -> Json:
    """Records the answer that the customer tapped."""
    conversation = ctx.lock()
    wanted = wanted and not _said_no_afterwards(ctx)
    if wanted:
        transitions.opt_in(conversation)
        consents.give(conversation.client_id, Consent.Way.CHAT, evidence=_question(ctx.business))
    else:
        consents.refuse(conversation.client_id, Consent.Way.CHAT)
    ctx.stage(Staged(ctx.business.say("offers_on" if wanted else "offers_off"), durable=True))
    return {"wanted": wanted}


def _said_no_afterwards(ctx: TurnContext) -> bool:
    """A no is recorded as it arrives and a yes by its turn, so a yes that came first must not undo it."""
    taps = [message.pk for message in ctx.pending if (choice := message.info.choice) and choice.option_id == YES]
    later = ctx.conversation.messages.inbound().filter(pk__gt=max(taps, default=ctx.last_message_id))
    return any(intents.of_message(message) in (Intent.OPT_OUT, Intent.STOP_OFFERS) for message in later)


def _question(business: Business) -> str:
    """WhatsApp wants it to name the business and the kind of message."""
    return business.say("offers_question", business=business.name or business.say("our_business"))

from conversations import transitions
from conversations.context import OPT_OUT_NOTICE, TurnContext
from conversations.models import Consent
from conversations.transitions import consents
from skills_app.tools import Json, Staged, skill_tool


@skill_tool(writes=True, essential=True, last_word=True)
def opt_out(ctx: TurnContext) -> Json:
    """Records that this customer wants no more messages from us, however they said it, and confirms it to them."""
    transitions.opt_out(ctx.lock())
    ctx.stage(Staged(ctx.business.say("opted_out"), topic=OPT_OUT_NOTICE, durable=True))
    return {"opted_out": True, "note": "The confirmation goes out with this turn. Do not repeat it."}


@skill_tool(writes=True, essential=True, with_staff=True, last_word=True)
def stop_offers(ctx: TurnContext) -> Json:
    """Records that this customer wants no offers or advertising, and confirms it. Other notices go on."""
    consents.refuse(ctx.lock().client_id, Consent.Way.CHAT)
    ctx.stage(Staged(ctx.business.say("offers_off"), topic=OPT_OUT_NOTICE, durable=True))
    return {"offers_stopped": True, "note": "The confirmation goes out with this turn. Do not repeat it."}

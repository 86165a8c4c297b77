from babel.dates import format_date, format_skeleton

from conversations.context import TurnContext
from conversations.models import Business, Conversation, Message, Reason
from conversations.prompt import quoted
from escalations import handoff
from skills_app.tools import Json, Staged, skill_tool

LONGEST = 1000
RECENT_TURNS = 2


@skill_tool(
    {
        "reason": {"type": "string", "enum": Reason.values},
        # No bounds on these: a summary that is too long is cut, because nothing may refuse a handoff.
        "wants": {"type": "string", "description": "What the customer wants, with the details that staff need."},
        "tried": {"type": "string", "description": "What was checked, offered or explained."},
        "next_step": {"type": "string", "description": "What staff should do now."},
    },
    writes=True,
    essential=True,
    timeout=30,
)
def escalate_to_human(ctx: TurnContext, reason: str, wants: str, tried: str, next_step: str) -> Json:
    """Calls a person into this chat and sends the customer a notice with their tracking number. Write the summary in
    the business's language, for somebody who has not read the chat."""
    conversation = ctx.lock()
    wants, tried, next_step = (text.strip()[:LONGEST] or "—" for text in (wants, tried, next_step))
    if escalation := handoff.open_escalation(conversation):
        handoff.add_to(escalation, conversation, wants=wants, tried=tried, urgent=ctx.for_staff)
    else:
        question = "" if ctx.direct else ctx.text[:500]
        summary = {"reason": reason, "wants": wants, "tried": tried, "next_step": next_step}
        escalation = handoff.escalate(conversation, **summary, question=question, documents=_documents(ctx))
    ref = escalation.ticket_id
    if ctx.for_staff:
        return {"ticket_ref": ref}
    if not escalation.announced:
        escalation.announced = True
        escalation.save(update_fields=["announced"])
        ctx.note("handoff_announced", True)
        ctx.stage(Staged(_notice(ctx.business, ref), topic=f"handoff:{ref}", durable=True))
        return {"ticket_ref": ref, "note": "The notice goes out with this turn. Do not tell the customer again."}
    if ctx.direct and not ctx.noted.get("handoff_announced"):
        ctx.stage(Staged(ctx.business.say("handoff_pending", ref=ref), topic=f"handoff:{ref}"))
    return {"ticket_ref": ref, "already_called": True, "note": "It was added to the case that staff already have."}


def context(ctx: TurnContext) -> str:
    parts = [
        "Staff handed this chat back to you. Any earlier request for a person was met and is over."
        + (f" Their note, which is for you and not for the customer: {quoted(message.text)}" if message.text else "")
        for message in ctx.earlier
        if message.kind == Message.Kind.HANDBACK
    ]
    if ctx.conversation.state == Conversation.State.WAITING and (
        escalation := handoff.open_escalation(ctx.conversation)
    ):
        parts.append(
            f"A person has been called (tracking number {escalation.ticket_id}) about {quoted(escalation.wants)}. "
            "Do not decide that matter, and keep helping with anything else. "
            + ("Do not call again." if escalation.announced else "The customer does not know; escalate if they ask.")
        )
    return "\n".join(parts)


def unfinished(ctx: TurnContext) -> bool:
    return ctx.conversation.state != Conversation.State.BOT


def _notice(business: Business, ref: int) -> str:
    opening = business.schedule.next_opening(business.now())
    if opening is None:
        return business.say("handoff", ref=ref)
    date, locale = opening.date(), business.language
    day = f"{format_date(date, 'EEEE', locale)}, {format_skeleton('MMMMd', date, locale=locale)}"
    return business.say("handoff_closed", ref=ref, day=day, time=f"{opening:%H:%M}")


def _documents(ctx: TurnContext) -> list[str]:
    """Those that the agent was shown in this turn and the last few."""
    turns = ctx.conversation.turns.filter(last_message_id__gt=ctx.conversation.episode_after).order_by("-started_at")
    recent = [ctx.noted.get("passages", []), *turns.values_list("passages", flat=True)[:RECENT_TURNS]]
    return list(dict.fromkeys(f"{p['title']} ({p['document']})" for passages in recent for p in passages))[:4]

from babel.dates import format_date, format_skeleton
from django.utils import timezone

from conversations.context import TurnContext
from conversations.models import Business, Conversation, Message, Reason, Ticket
from conversations.prompt import quoted
from conversations.tickets import files
from escalations import handoff, ratings
from escalations.models import Rating
from knowledge import findings
from skills_app.tools import ErrorType, Json, Staged, ToolError, skill_tool

LONGEST = 1000
RECENT_TURNS = 2
MOST_DOCUMENTS = 4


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
    last_word=True,
    timeout=30,
)
def escalate_to_human(ctx: TurnContext, reason: str, wants: str, tried: str, next_step: str) -> Json:
    """Calls a person into this chat and sends the customer a notice with their tracking number. Write the summary in
    the business's language, for somebody who has not read the chat."""
    conversation = ctx.lock()
    wants, tried, next_step = (text.strip()[:LONGEST] or "—" for text in (wants, tried, next_step))
    if escalation := handoff.open_escalation(conversation):
        handoff.add_to(
            escalation, conversation, wants=wants, tried=tried, urgent=ctx.hands_off_silently, about=ctx.handoff_about
        )
    else:
        escalation = handoff.escalate(
            conversation,
            reason=reason,
            wants=wants,
            tried=tried,
            next_step=next_step,
            question="" if ctx.direct else ctx.text[:500],  # only what the model could not answer is a gap
            documents=_documents(ctx),
            about=ctx.handoff_about,
            ticket=None if ctx.hands_off_silently or ctx.handoff_about else _ticket_for_the_same_matter(ctx),
        )
    ref = escalation.ticket_id
    if ctx.hands_off_silently:
        return {"ticket_ref": ref}
    files.attach(escalation.ticket, ctx)
    if not escalation.announced:
        escalation.announced = True
        escalation.save(update_fields=["announced"])
        ctx.announce_handoff(_notice(ctx.business, ref), ticket_ref=ref)
        return {"ticket_ref": ref, "note": "The notice goes out with this turn. Do not tell the customer again."}
    if ctx.direct:
        ctx.repeat_handoff(ctx.business.say("handoff_pending", ref=ref), ticket_ref=ref)
    return {"ticket_ref": ref, "already_called": True, "note": "It was added to the case that staff already have."}


@skill_tool(
    {"rating": {"type": "integer"}, "score": {"enum": Rating.Score.values}},
    writes=True,
    with_staff=True,
    for_buttons=True,
)
def rate_service(ctx: TurnContext, rating: int, score: str) -> Json:
    """Records the rating that the customer tapped."""
    conversation = ctx.lock()
    asked = conversation.ratings.filter(pk=rating).first()
    if asked is None:
        raise ToolError(ErrorType.NOT_FOUND, "This customer was asked for no such rating.")
    # "Sorry, a person will write" is true only when this tap calls one.
    calls_a_person = score == Rating.Score.BAD and asked.score != score
    ratings.record(conversation, asked, score)
    ctx.stage(Staged(ctx.business.say("rating_sorry" if calls_a_person else "rating_thanks"), durable=True))
    return {"score": score}


def context(ctx: TurnContext) -> str:
    parts = [_describe_hand_back(message) for message in ctx.earlier if message.kind == Message.Kind.HANDBACK]
    is_waiting = ctx.conversation.state == Conversation.State.WAITING
    if is_waiting and (escalation := handoff.open_escalation(ctx.conversation)):
        advice = "Do not call again." if escalation.announced else "The customer does not know; escalate if they ask."
        parts.append(
            f"A person has been called (tracking number {escalation.ticket_id}) about {quoted(escalation.wants)}. "
            f"Do not decide that matter, and keep helping with anything else. {advice}"
        )
    return "\n".join(parts)


def unfinished(ctx: TurnContext) -> bool:
    return ctx.conversation.state != Conversation.State.BOT


def _ticket_for_the_same_matter(ctx: TurnContext) -> Ticket | None:
    """Returns one that this very turn opened, or else an open complaint of the last day."""
    recent = ctx.conversation.tickets.open().filter(created_at__gte=timezone.now() - handoff.SAME_MATTER_FOR)
    of_this_turn = recent.filter(created_at__gte=ctx.pending[0].created_at).first() if ctx.pending else None
    return of_this_turn or recent.filter(kind=Ticket.Kind.COMPLAINT).first()


def _describe_hand_back(note: Message) -> str:
    text = "Staff handed this chat back to you. Any earlier request for a person was met and is over."
    if note.text:
        text += f" Their note, which is for you and not for the customer: {quoted(note.text)}"
    return text


def _notice(business: Business, ref: int) -> str:
    opening = business.schedule.next_opening(business.now())
    if opening is None:
        return business.say("handoff", ref=ref)
    date, locale = opening.date(), business.reply_language
    day = f"{format_date(date, 'EEEE', locale)}, {format_skeleton('MMMMd', date, locale=locale)}"
    return business.say("handoff_closed", ref=ref, day=day, time=f"{opening:%H:%M}")


def _documents(ctx: TurnContext) -> list[str]:
    """Those that the agent was shown in this turn and the last few."""
    turns = ctx.conversation.turns.filter(last_message_id__gt=ctx.conversation.episode_after).order_by("-pk")
    passages = findings.passages_shown(ctx)
    for earlier in turns.values_list("passages", flat=True)[:RECENT_TURNS]:
        passages += earlier
    names = [f"{passage['title']} ({passage['document']})" for passage in passages]
    return list(dict.fromkeys(names))[:MOST_DOCUMENTS]

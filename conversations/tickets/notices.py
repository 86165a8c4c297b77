"""What a customer is told of their ticket: each public note, and that it was closed. The bot keeps the chat."""

from django.db.models import Q

from common.text import join_filled, one_line
from conversations import channels, options
from conversations.context import HANDOFF_NOTICE
from conversations.models import Business, Conversation, Message, Template, Ticket, TicketNote
from conversations.models.details import Details, StandIn
from conversations.outbound import layout, outbox, truth
from conversations.templating import outcomes
from skills_app.tools import Option, Topic

NEWS = "ticket_news"  # the kind of topic. Its ref is "TICKET/NOTE", with no note for a bare closing.
CLOSED = "closed"  # the fact of a notice that says so
LONGEST_IN_A_TEMPLATE = 700  # characters of a note. A longer one waits until they write, and the template says so.


def tell(ticket: Ticket, note: TicketNote | None, *, closing: bool = False) -> None:
    """Somebody who has never written expects nothing on WhatsApp, and is told nothing."""
    conversation = Conversation.lock_for(ticket)
    if not conversation.last_inbound_at:
        return
    business = Business.current().speaking(conversation.language)
    words = note.text if note else ""
    heading = business.say("ticket_was_closed" if closing else "ticket_news", ticket=_named(ticket))
    text = join_filled("\n", [heading, words, business.say("ticket_how_to_reopen") if closing else ""])
    has_a_button = closing and layout.fits_body(text, channels.of(conversation).limits)
    outbox.notify(
        conversation.pk,
        text,
        topic=_topic(ticket, note),
        offered=[reopen_button(ticket, business)] if has_a_button else [],
        details=Details(stand_in=_stand_in(ticket, words, business, closing=closing)),
        fact=CLOSED if closing else "",
    )


def tell_of_closing(ticket: Ticket) -> None:
    """If the last note has not left yet, the two go as one message."""
    note = ticket.notes.filter(public=True).last()
    if note is None and not _is_known_to_them(ticket):
        return
    has_not_left = Q(status=Message.Status.HELD) | Q(status=Message.Status.QUEUED, attempts=0)
    about_the_note = ticket.conversation.messages.filter(topic=_topic(ticket, note))
    goes_with_it = about_the_note.filter(has_not_left).cancel()
    tell(ticket, note if goes_with_it else None, closing=True)


def told(ticket: Ticket) -> list[outcomes.Told]:
    """Returns what became of each notice, for its page."""
    notes = [None, *ticket.notes.filter(public=True)]
    return outcomes.told(ticket.conversation, [_topic(ticket, note) for note in notes])


def ref_in(message: Message) -> int | None:
    """Returns the number of the ticket that this message is a notice of, if it is one."""
    topic = Topic(message.topic)
    return int(topic.ref.partition("/")[0]) if topic.kind == NEWS else None


def reopen_button(ticket: Ticket, business: Business) -> Option:
    title = business.say("ticket_not_solved")
    return options.call(f"reopen_{ticket.ref}", title, "update_ticket", ticket_ref=ticket.ref, note=title)


@truth.check_of(f"{NEWS}:")
def _is_still_closed(conversation: Conversation, message: Message) -> bool:
    """If it was opened again while the notice waited, only its note is sent."""
    ref, _slash, note_id = Topic(message.topic).ref.partition("/")
    ticket = conversation.tickets.get(ref=int(ref))
    if message.info.fact != CLOSED or ticket.is_closed:
        return True
    was_replaced = conversation.messages.filter(topic=message.topic).latest("pk").info.fact != CLOSED
    if note_id and not was_replaced:
        tell(ticket, ticket.notes.get(pk=int(note_id)))
    return False


def _topic(ticket: Ticket, note: TicketNote | None) -> Topic:
    """Each note has its own, because news that is held is replaced by the next on its topic."""
    return Topic(NEWS, f"{ticket.ref}/{note.pk if note else ''}")


def _named(ticket: Ticket) -> str:
    """A handoff's subject is written for staff, so it is not shown."""
    return str(ticket) if ticket.kind == Ticket.Kind.HANDOFF else f"{ticket} ({one_line(ticket.subject)})"


def _is_known_to_them(ticket: Ticket) -> bool:
    """Code sometimes calls staff with no word to the customer, who then has never heard of that ticket."""
    was_announced = ticket.conversation.messages.filter(topic=Topic(HANDOFF_NOTICE, ticket.ref))
    return ticket.kind != Ticket.Kind.HANDOFF or was_announced.exclude(status__in=Message.NOT_SEEN).exists()


def _stand_in(ticket: Ticket, words: str, business: Business, *, closing: bool) -> StandIn:
    fits = len(words) <= LONGEST_IN_A_TEMPLATE
    news = words if fits else business.say("ticket_long_news")
    if news[-1:].isalnum():  # the template goes on with another sentence
        news += "."
    news = join_filled(" ", [news, business.say("ticket_was_closed_brief") if closing else ""])
    return StandIn(Template.Purpose.TICKET_NEWS, {"1": str(ticket.ref), "2": news}, says_it_all=fits)

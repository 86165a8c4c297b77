"""Follows a customer who has moved their WhatsApp account to another number."""

from typing import NamedTuple

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from conversations import transitions
from conversations.clients import identity
from conversations.models import Business, Client, Conversation, Message
from conversations.receiving import inbound


class Identity(NamedTuple):
    address: str
    phone: str | None
    user_id: str | None

    def __str__(self) -> str:
        return self.phone or self.user_id or ""


@transaction.atomic
def follow(old: Identity, new: Identity, *, sid: str) -> None:
    """Gives their record the new identity, and leaves a note in their chat. `sid` is that of the announcement.

    The old number is forgotten, because the phone company may give it to somebody else. If they have already written
    from the new one, the two records are merged, or the note asks staff to merge them.
    """
    known = identity.clients_known_as(phone=old.phone, user=old.user_id)
    if not known:
        return
    client = known[0]
    conversation = identity.conversation_of(client)
    if inbound.already_received([sid]):
        return
    others = [one for one in Client.objects.known_as(phone=new.phone, user_id=new.user_id) if one != client]
    is_one_record = all(identity.merge_if_idle(other, into=client) for other in others)
    conversation = Conversation.lock(conversation.pk)
    if is_one_record:
        client.aliases.filter(key__in=[old.phone, old.user_id, new.phone, new.user_id]).delete()
        client.phone, client.user_id = new.phone, new.user_id
        client.save(update_fields=["phone", "user_id", "search_text"])
        transitions.number_changed(conversation, new.address)
    with translation.override(Business.current().language):
        note = _("They changed their number from %(old)s to %(new)s.") % {"old": old, "new": new}
        if not is_one_record:
            note += " " + _("The new one has a record of its own. Merge the two.")
    conversation.messages.create(direction=Message.Direction.NOTE, author=Message.Author.SYSTEM, text=note, sid=sid)

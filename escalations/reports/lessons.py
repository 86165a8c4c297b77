"""Turns a draft that staff edited into a scenario, so that the bot can be held to their wording."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from common.permissions import require_user
from common.text import fold
from conversations.admin.scenarios import after_saving
from conversations.clients import anonymous
from conversations.models import Draft
from conversations.simulation import scenarios

MOST_EXPECTED = 3
SHORTEST_WORD = 5  # without a digit in it; shorter ones are mostly articles and the like


@require_POST
def scenario_from_edit(request: HttpRequest, turn: int) -> HttpResponse:
    """It expects the words that staff added, and none of the figures that they took out. They edit it from there."""
    require_user(request, "conversations.add_scenario", "conversations.view_conversation")
    draft = get_object_or_404(Draft, turn=turn, status=Draft.Status.EDITED)
    edited, own = (
        anonymous.without_details(text, draft.conversation.client) for text in (draft.edited_text, draft.text)
    )
    added = _telling_words(edited, not_in=own)
    removed = [word for word in _telling_words(own, not_in=edited) if _has_a_digit(word)]
    expected = {"text_present": "\n".join(added[:MOST_EXPECTED]), "text_absent": "\n".join(removed[:MOST_EXPECTED])}
    return after_saving(request, scenarios.from_conversation(draft.conversation, up_to=draft.turn, **expected))


def _telling_words(text: str, *, not_in: str) -> list[str]:
    """Figures first."""
    found = dict.fromkeys(word.strip(".,;:¡!¿?()*_~\"'$") for word in text.split())
    telling = [word for word in found if _has_a_digit(word) or len(word) >= SHORTEST_WORD]
    return sorted((word for word in telling if fold(word) not in fold(not_in)), key=_has_a_digit, reverse=True)


def _has_a_digit(word: str) -> bool:
    return any(character.isdigit() for character in word)

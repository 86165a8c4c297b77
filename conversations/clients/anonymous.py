"""A customer's question as it may be shown to staff who cannot open chats."""

import re

from common.text import fold, one_line, words
from conversations.clients import first_names
from conversations.models import Client
from conversations.wording import intents
from knowledge import language

HIDDEN = "[…]"
DETAILS = ("name", "profile_name", "company", "delivery_address")  # the fields of a client that are read here
SHORTEST_NAME = 3
FEWEST_WORDS = 3  # of a question that makes sense without the line beside it
WORD = re.compile(r"[^\W\d_]+")
# An email, a link, or seven digits or more: a phone, an account or an identity document.
CONTACT = re.compile(r"\S+@\S+\w|https?://\S+|[+(]*\d(?:[ ().-]{0,2}\d){6,}")
INTRODUCTION = re.compile(
    r"(?i:\b(?P<lead>soy|me llamo|mi nombre es|habla|a nombre de|my name is|i am|i.m|this is)) (?P<first>\w+)"
    r"(?: [A-ZÁÉÍÓÚÑ]\w+)*"
)
FILLERS = frozenset().union(*language.STOP_WORDS.values())


def question_in(messages: str, client: Client) -> str:
    """Returns the question among some messages, one a line, without the rest and without the client's details."""
    lines = [line for line in messages.splitlines() if line.strip()]
    asking = [line for line in lines if intents.is_a_question(line)]
    if len(words(" ".join(asking))) < FEWEST_WORDS:
        asking.append(max(lines, key=lambda line: len(without_details(line, client)), default=""))
    return without_details(one_line(" ".join(line for line in lines if line in asking)), client)


def without_details(text: str, client: Client) -> str:
    """Hides the names and the address on the client's record, a name that they give as theirs, and any contact."""
    for detail in filter(None, [client.delivery_address, client.company]):
        text = re.sub(rf"\b{re.escape(detail)}(?!\w)", HIDDEN, text, flags=re.IGNORECASE)
    text = INTRODUCTION.sub(_without_the_name, CONTACT.sub(HIDDEN, text))
    names = {word for word in words(f"{client.name} {client.profile_name}") if len(word) >= SHORTEST_NAME} - FILLERS
    if names:
        text = WORD.sub(lambda word: HIDDEN if fold(word[0]) in names else word[0], text)
    return re.sub(rf"(?:{re.escape(HIDDEN)} )+(?={re.escape(HIDDEN)})", "", text)


def _without_the_name(introduction: re.Match[str]) -> str:
    """In "soy celíaca" there is none."""
    first = introduction["first"]
    is_a_name = first_names.is_known(first) or first.istitle()
    return f"{introduction['lead']} {HIDDEN}" if is_a_name else introduction[0]

"""What a whole message means, where no model is needed to tell. Spanish, English and Portuguese."""

import re
from enum import StrEnum

from common.text import fold, plain, sentences
from conversations.models import Message, Refusal


class Intent(StrEnum):
    OPT_OUT = "opt_out"
    OPT_IN = "opt_in"
    STOP_OFFERS = "stop_offers"  # news of their orders goes on
    GREETING = "greeting"
    THANKS = "thanks"
    ACKNOWLEDGEMENT = "acknowledgement"  # an answer when something was asked, and a courtesy otherwise
    YES = "yes"
    OTHER = "other"


ABOUT_CONSENT = (Intent.OPT_OUT, Intent.OPT_IN, Intent.STOP_OFFERS)


class Phrasing:
    """A message that has one of the `needed` phrases, and nothing else but those and the `allowed` ones.

    Each argument is a group of phrases: a pattern over folded words. tests/conversations/wording/test_intents.py
    has a table of sentences for each intent.
    """

    def __init__(self, needed: list[str], allowed: list[str]) -> None:
        self._needed = re.compile(rf"(?:^| )(?:{'|'.join(needed)}) ")
        self._whole = re.compile(rf"(?:(?:{'|'.join(needed + allowed)}) )+")

    def matches(self, words: str) -> bool:
        return bool(self._whole.fullmatch(f"{words} ") and self._needed.search(f"{words} "))


LONGEST_FORMULA = 80  # characters; a longer message says something more
PLEASE = "por favor|porfa|please|pls"
THANKS = (
    "(?:muchas |muchisimas |mil )?gracias(?: por todo| por (?:la|tu|su) (?:ayuda|info|informacion|atencion))?|grax|grs"
    "|te agradezco|muy amable|thanks(?: a lot| so much)?|thank you(?: so much| very much)?|many thanks|thx|ty|cheers"
    "|(?:muito )?obrigad[oa]|valeu"
)
AGREED = (
    "ok|oka|okey|okay|oki|okis|dale|listo|perfecto|genial|barbaro|buenisimo|joya|excelente|de acuerdo|vale|va|sale"
    "|bueno|(?:esta |muy |todo )?bien|de una|great|perfect|alright|all right|cool|fine|sounds good"
    "|perfeito|otimo|beleza|certo|combinado|fechado|ta bom|pode ser"
)
NOTED = "entendido|entiendo|ah|aha|ya veo|recibido|got it|noted|i see|understood"
YES = (
    "si|sip|claro(?: que si)?|correcto|exacto|por supuesto|(?:lo |te )?confirmo(?: el pedido)?|confirmado|confirma"
    "|confirmalo|confirmar(?: (?:el )?pedido)?|adelante|hacelo|hazlo|mandalo|acepto|lo quiero|yes|yeah|yep|yup|sure"
    "|(?:i )?confirm(?: the order| it)?|confirmed|go ahead|do it|correct|go for it|send it|place (?:it|the order)"
    "|mandale|mandamelo|metele|preparalo|preparamelo|anotalo|(?:hace|haz) el pedido|me lo llevo|vamos con eso|obvio"
    "|sim|isso(?: mesmo)?|pode (?:mandar|confirmar|fechar)"
)
HELLO = (
    "hola|holis?|ola|buenas(?: tardes| noches)?|buen dia|buenos dias|saludos|menu(?: principal)?|inicio"
    "|hello|hi|hey|good (?:morning|afternoon|evening)|oi|bom dia|boa (?:tarde|noite)"
)
HOW_ARE_YOU = "que tal|como (?:estas|esta|estan|va|andas|andan)|there|how are you|tudo bem"
GOODBYE = (
    "chau|chao|adios|hasta (?:luego|manana|pronto)|nos vemos|(?:un )?abrazo|besos?|buen fin(?:de| de semana)"
    "|felices fiestas|que (?:tengas?|tengan) (?:un )?(?:buen|lindo) dia|bye|goodbye|see you(?: soon| later| then)?"
    "|have a (?:good|nice|great) (?:day|one|weekend)|tchau|ate (?:logo|mais)"
)
# Not "cancelar", "cancel", "end" or "dar de baja": customers say those about orders.
OPT_OUT = (
    "baja|stop|stop ?all|unsubscribe|opt out|desuscribir(?:me)?|(?:quiero )?darme de baja|(?:dame|denme|deme) de baja"
    "|no me (?:escriban|escribas|escriba|contacten|molesten)(?: mas)?"
    "|no (?:quiero|deseo) (?:recibir )?(?:mas )?mensajes|no me (?:manden|envien|mandes|envies) mas mensajes"
    "|stop (?:messaging|texting) me|(?:do not|don t|dont) (?:message|text|contact) me(?: again| anymore)?"
    "|nao quero (?:receber )?mais mensagens|nao me (?:mande|mandem|envie|enviem) mais mensagens|descadastrar"
)
OFFERS = (
    "(?:(?:las|los|sus|tus|estas|estos|the|your|these|any|as|suas) )?(?:(?:mensajes|mensagens) de )?"
    "(?:ofertas|promos|promociones|publicidad(?:es)?|propagandas?|novedades|offers|promotions|ads|marketing"
    "|promocoes|promotional messages|mensajes promocionales)"
)
NO_MORE = (
    "no mas|basta de|detener|parar|dejar de recibir|(?:darme de |dar de )?baja(?: de)?|no me interesan?"
    "|(?:ya )?no (?:quiero|deseo)(?: recibir| seguir recibiendo| que me (?:manden|envien|mandes|envies))?(?: mas)?"
    "|no (?:me )?(?:manden|envien|mandes|envies|mande|envie)(?: mas)?|dej(?:en|a|e) de (?:mandar|enviar)(?:me)?"
    "|no more|stop(?: sending(?: me)?)?|(?:unsubscribe|opt out) (?:from|of)"
    "|(?:do not|don t|dont) send(?: me)?(?: any)?(?: more)?"
    "|(?:i )?(?:do not|don t|dont) want(?: to (?:get|receive))?(?: any)?(?: more)?|nao quero(?: receber)?(?: mais)?"
)
STOP_OFFERS = f"(?:{NO_MORE}) {OFFERS}(?: anymore| mas)?|no offers"
OPT_IN = "alta|start|unstop|subscribe|opt in|suscribirme|quiero recibir mensajes"
# Clear on a button, but typed they may be about something else.
STOP_BUTTONS = frozenset(
    {"darse de baja", "dar de baja", "dejar de recibir", "no recibir mas", "cancelar suscripcion", "detener", "parar"}
)
ALSO_ORDINARY = frozenset({"alta", "baja"})  # commands that are everyday words too
# The first that matches wins.
PHRASINGS = {
    Intent.OPT_OUT: Phrasing([OPT_OUT], allowed=[PLEASE, THANKS, HELLO, HOW_ARE_YOU, GOODBYE]),
    Intent.STOP_OFFERS: Phrasing([STOP_OFFERS], allowed=[PLEASE, THANKS, HELLO, HOW_ARE_YOU, GOODBYE, "no"]),
    Intent.OPT_IN: Phrasing([OPT_IN], allowed=[PLEASE, THANKS, HELLO]),
    Intent.GREETING: Phrasing([HELLO], allowed=[HOW_ARE_YOU]),
    Intent.THANKS: Phrasing([THANKS], allowed=[]),
    Intent.YES: Phrasing([YES], allowed=[AGREED, PLEASE, THANKS]),
    Intent.ACKNOWLEDGEMENT: Phrasing([AGREED, NOTED], allowed=[THANKS]),
}
AFFIRMATIVE = Phrasing([YES, AGREED], allowed=[PLEASE, THANKS])  # "dale" agrees, and "entendido" does not
# With thanks beside it, only a plain yes counts: "bueno, gracias" may be a polite no.
BARE_YES = (Phrasing([YES, AGREED], allowed=[PLEASE]), Phrasing([YES], allowed=[AGREED, PLEASE, THANKS]))
NODS = "👍👌✅✔🆗🤝"
REFUSALS = re.compile("[👎❌🚫⛔✋🤔❓😡😠🤬🙄]")
# "holaaa" and "siii", but not the double letters of "cool" or "hello".
DRAWN_OUT = re.compile(r"(\w)\1{2,}|([aiks])\2\b")
# A question mark, or a request for an answer: "avisame si lo reservo".
ASKS = re.compile(
    r"[?¿]|\b(decime|dime|digame|avisame|aviseme|confirmame|indicame|contame|cuentame|pasame|si (?:queres|quieres)"
    r"|let me know|tell me|if you (?:like|want)|please (?:confirm|send|tell))\b"
)
HOW_TO = re.compile(r"\b(como|puedo|how|can)\b(?! (va|viene|esta|is)\b)")
# A verb of asking and then a person ("quiero hablar con alguien"), or the person alone ("un asesor por favor").
PERSON = re.compile(
    r"\b(?:hablar|comunicar\w*|pasa\w*|atienda|contactar\w*|quiero|necesito|talk|speak|want|need)"
    r"(?: (?:con|a|al|una?|el|la|algun|alguna|otra|ya|que|me|to|with|an?|the|real))*"
    r" (?:persona|humano|alguien|asesora?|operadora?|agente|vendedora?|encargad[oa]|person|human|someone|agent)\b"
    r"|^(?:una? )?(?:persona|humano|asesor|operador|agente|human|agent|person|representative)(?: por favor| please)?$"
)

OPENS_A_QUESTION = re.compile(
    rf"(?:(?:{HELLO}) )*(?:hacen|haces|tienen|tenes|tienes|hay|venden|aceptan|abren|llegan|mandan|envian|puedo|se puede"
    r"|cual|cuales|cuando|cuanto|donde|como|do|does|can|is there|are you|what|which|when|where|how)\b"
)


def of(text: str) -> Intent:
    words = _words(text)
    intent = next((intent for intent, phrasing in PHRASINGS.items() if phrasing.matches(words)), Intent.OTHER)
    doubts = intent != Intent.GREETING and _has_a_question(text)
    takes_it_back = intent not in (Intent.OPT_OUT, Intent.STOP_OFFERS) and REFUSALS.search(text)  # "dale 👎"
    return Intent.OTHER if doubts or takes_it_back else intent


def of_message(message: Message) -> Intent:
    """Returns the intent of a typed message, or of a tap on a template's button or on one that stops offers.

    A tap on any other option of ours is OTHER whatever its title says, because the option has its own action.
    """
    info = message.info
    if info.consent:
        return Intent(info.consent)
    if info.tapped == Refusal.BUTTON_ID:
        return Intent.STOP_OFFERS
    typed = message.kind == Message.Kind.TEXT and info.choice is None
    on_template = message.kind == Message.Kind.BUTTON and info.quote and info.quote.kind == Message.Kind.TEMPLATE
    return of(message.text) if typed or on_template else Intent.OTHER


def is_a_stop_button(title: str) -> bool:
    """Returns whether this is one of the usual titles of the button that stops a template's offers."""
    return of(title) in (Intent.STOP_OFFERS, Intent.OPT_OUT) or plain(title) in STOP_BUTTONS


def needs_a_reply(messages: list[Message]) -> bool:
    """Whether staff owe an answer to these, which they do not to thanks, a reaction or an opt-out."""
    return any(
        message.kind not in (Message.Kind.REACTION, Message.Kind.STICKER)
        and of_message(message) not in (Intent.THANKS, *ABOUT_CONSENT)
        for message in messages
    )


def is_affirmative(text: str) -> bool:
    return of(text) in (Intent.YES, Intent.ACKNOWLEDGEMENT) and AFFIRMATIVE.matches(_words(text))


def is_a_bare_yes(text: str) -> bool:
    return is_affirmative(text) and any(phrasing.matches(_words(text)) for phrasing in BARE_YES)


def answers_a_question(text: str, *, after: str) -> bool:
    """Whether a bare "baja" or "alta" answers a question of ours that has one of them: "¿planta alta o baja?"."""
    questions = [sentence for sentence in sentences(after) if "?" in sentence]
    return _words(text) in ALSO_ORDINARY and any(ALSO_ORDINARY.intersection(plain(one).split()) for one in questions)


def asks(text: str) -> bool:
    """Whether a message of ours expects an answer."""
    without_links = re.sub(r"https?://\S+", "", text)  # a link may hold a question mark
    return bool(ASKS.search(fold(without_links)))


def is_a_question(text: str) -> bool:
    """Returns whether a customer's message is a question. Many have no question mark, so first words count too."""
    return _has_a_question(text) or bool(OPENS_A_QUESTION.match(plain(text)))


def asks_how(text: str) -> bool:
    """Whether they ask how something is done ("¿cómo hago mi pedido?"), and not how theirs is going."""
    return bool(HOW_TO.search(plain(text)))


def wants_a_person(text: str) -> bool:
    return bool(PERSON.search(plain(text)))


def _has_a_question(text: str) -> bool:
    """Returns whether the text has a question mark, other than that of a "how are you?"."""
    return bool(re.search(r"[?¿]", re.sub(rf"¿?\b(?:{HOW_ARE_YOU}) ?\?", "", fold(text))))


def _words(text: str) -> str:
    """Returns the text as folded words, or nothing if it is too long. A lone 👍 or 🙏 gives the word it stands for."""
    if len(text) > LONGEST_FORMULA:
        return ""
    if words := DRAWN_OUT.sub(lambda match: match[1] or match[2], plain(text)):
        return words
    if any(nod in text for nod in NODS):
        return "ok"
    return "gracias" if "🙏" in text else ""

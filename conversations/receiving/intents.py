"""What a whole message means, where no model is needed to tell. Spanish and English."""

import re
from enum import StrEnum

from common.text import fold, plain


class Intent(StrEnum):
    OPT_OUT = "opt_out"
    OPT_IN = "opt_in"
    GREETING = "greeting"
    THANKS = "thanks"
    ACKNOWLEDGEMENT = "acknowledgement"  # an answer when something was asked, and a courtesy otherwise
    YES = "yes"
    OTHER = "other"


def _only(*groups: str) -> re.Pattern[str]:
    """A message made of nothing but these phrases."""
    return re.compile(rf"(?:(?:{'|'.join(groups)}) )+")


PLEASE = "por favor|porfa|please|pls"
THANKS = (
    "(?:muchas |muchisimas |mil )?gracias(?: por todo| por (?:la|tu|su) (?:ayuda|info|informacion|atencion))?|grax|grs"
    "|te agradezco|muy amable|thanks(?: a lot| so much)?|thank you(?: so much| very much)?|many thanks|thx|ty|cheers"
)
AGREED = (
    "ok|oka|okey|okay|oki|okis|dale|listo|perfecto|genial|barbaro|buenisimo|joya|excelente|de acuerdo|vale|va|sale"
    "|bueno|(?:esta |muy |todo )?bien|de una|great|perfect|alright|all right|cool|fine|sounds good"
)
NOTED = "entendido|entiendo|ah|aha|ya veo|recibido|got it|noted|i see|understood"
YES = (
    "si|sip|claro(?: que si)?|correcto|exacto|por supuesto|(?:lo |te )?confirmo(?: el pedido)?|confirmado|confirma"
    "|confirmalo|confirmar(?: (?:el )?pedido)?|adelante|hacelo|hazlo|mandalo|acepto|lo quiero|yes|yeah|yep|yup|sure"
    "|(?:i )?confirm(?: the order| it)?|confirmed|go ahead|do it|correct"
)
HELLO = (
    "hola|holis?|ola|buenas(?: tardes| noches)?|buen dia|buenos dias|saludos|menu(?: principal)?|inicio"
    "|hello|hi|hey|good (?:morning|afternoon|evening)"
)
HOW_ARE_YOU = "que tal|como (?:estas|esta|estan|va|andas|andan)|there|how are you"
# Not "cancelar", "cancel", "end" or "dar de baja": customers say those about orders.
OPT_OUT = (
    "baja|stop|stop ?all|unsubscribe|opt out|desuscribir(?:me)?|(?:quiero )?darme de baja|(?:dame|denme|deme) de baja"
    "|no me (?:escriban|escribas|escriba|contacten|molesten)(?: mas)?"
    "|no (?:quiero|deseo) (?:recibir )?(?:mas )?mensajes|no me (?:manden|envien|mandes|envies) mas mensajes"
    "|stop (?:messaging|texting) me|(?:do not|don t|dont) (?:message|text|contact) me(?: again| anymore)?"
)
OPT_IN = "alta|start|unstop|subscribe|opt in|suscribirme|quiero recibir mensajes"
RULES = [
    (Intent.OPT_OUT, _only(OPT_OUT), _only(OPT_OUT, PLEASE, THANKS)),
    (Intent.OPT_IN, _only(OPT_IN), _only(OPT_IN, PLEASE)),
    (Intent.GREETING, _only(HELLO), _only(HELLO, HOW_ARE_YOU)),
    (Intent.THANKS, _only(THANKS), _only(THANKS)),
    (Intent.YES, _only(YES), _only(YES, AGREED, PLEASE, THANKS)),
    (Intent.ACKNOWLEDGEMENT, _only(AGREED, NOTED), _only(AGREED, NOTED, THANKS)),
]
AFFIRMATIVE = _only(YES, AGREED), _only(YES, AGREED, PLEASE, THANKS)
NODS = "👍👌✅✔🆗🤝"
REFUSALS = re.compile("[👎❌🚫⛔✋🤔❓😡😠🤬🙄]")
ASKS = re.compile(
    r"[?¿]|\b(decime|dime|digame|avisame|aviseme|confirmame|indicame|contame|cuentame|pasame|si (?:queres|quieres)"
    r"|let me know|tell me|if you (?:like|want)|please (?:confirm|send|tell))\b"
)
PERSON = re.compile(
    r"\b(?:hablar|comunicar\w*|pasa\w*|atienda|contactar\w*|quiero|necesito|talk|speak|want|need)\b.{0,25}"
    r"\b(?:persona|humano|alguien|asesora?|operadora?|agente|vendedora?|encargad[oa]|person|human|someone|agent)\b"
    r"|^(?:una? )?(?:persona|humano|asesor|operador|agente|human|agent|person|representative)(?: por favor| please)?$"
)


def of(text: str) -> Intent:
    said = _canonical(text)
    for intent, core, whole in RULES:
        if _matches(said, core, whole):
            doubts = intent != Intent.GREETING and re.search(r"[?¿]", text)
            return Intent.OTHER if doubts or (intent != Intent.OPT_OUT and REFUSALS.search(text)) else intent
    return Intent.OTHER


def is_affirmative(text: str) -> bool:
    return of(text) in (Intent.YES, Intent.ACKNOWLEDGEMENT) and _matches(_canonical(text), *AFFIRMATIVE)


def asks(text: str) -> bool:
    """Whether a message of ours expects an answer."""
    return bool(ASKS.search(fold(re.sub(r"https?://\S+", "", text))))


def wants_a_person(text: str) -> bool:
    return bool(PERSON.search(plain(text)))


def _canonical(text: str) -> str:
    if len(text) > 80:
        return ""
    # "holaaa" and "siii", but not the double letters of "cool" or "hello".
    said = re.sub(r"(\w)\1{2,}|([aiks])\2\b", lambda match: match[1] or match[2], plain(text))
    if not said:
        said = "ok" if any(nod in text for nod in NODS) else "gracias" if "🙏" in text else ""
    return f"{said} "


def _matches(said: str, core: re.Pattern[str], whole: re.Pattern[str]) -> bool:
    starts = [0, *(space.end() for space in re.finditer(" ", said))]
    return bool(whole.fullmatch(said)) and any(core.match(said, start) for start in starts)

"""Whether a typed message is a clear yes. tests/conversations/receiving/test_agreement.py has the sentences.

Small talk is taken out, and what is left must be a yes and nothing else. So a word that is in no list, which may be
a change, a condition or a doubt, makes it no yes.
"""

import re

from common.text import one_line, plain
from conversations.receiving import intents

LONGEST = 200  # characters
ADDRESSED_AS = "che|amig[oa]|capo|genia|genio|maestro|jefe|querid[oa]|chic[oa]s|gente|mate|guys|folks"
FILLER = "j[aeij]+j[aeij]*|ha(?:ha)+|ah|nomas|entonces|pues|then|entao|es todo|eso es todo|nada mas|that s (?:all|it)"
PRAISE = (
    "(?:sos un|son unos) (?:genio|capo|crack)s?|me (?:sirve|encanta|parece bien)|(?:esta|quedo) perfecto|asi esta bien"
    "|(?:that |it )?looks (?:good|great)|(?:that )?works for me|you re the best"
)
WAITING = (
    "(?:lo|los|te|les) (?:espero|esperamos)|quedo (?:atent[oa]|a la espera)|avisa(?:me|nme)? cuando (?:este|salga)"
    "(?: listo)?|let me know when it s ready|looking forward to it|can t wait|fico no aguardo"
)
SMALL_TALK = [intents.HELLO, intents.HOW_ARE_YOU, intents.GOODBYE, PRAISE, WAITING, ADDRESSED_AS, FILLER]

WHEN = (
    "(?:ya|ahora|ahorita|ahi|enseguida|hoy|manana|luego|despues|mas tarde|al rato|al mediodia|esta tarde"
    r"|en un (?:rato|ratito|toque|momento)|en (?:media|una) hora|en \d+ min(?:utos)?|(?:a|por|en) la (?:tarde|manana)"
    "|daqui a pouco|mais tarde|amanha|later|soon|shortly|today|tomorrow|now|in a (?:bit|while)|this afternoon)"
)
FETCH = r"(?: a (?:buscar|retirar|recoger)\w*| por (?:ahi|alla|el|ellos)| para alla)"
COME = "(?:(?:lo|los|la|las) )?(?:paso|pasamos|voy|vamos|retiro|busco|recojo|passo|vou buscar)"
# A bare "paso" may mean "I'll pass", so it needs a time or an errand.
COLLECTING = [
    f"(?:{WHEN} )+{COME}{FETCH}?(?: {WHEN})*",
    f"{COME}{FETCH}?(?: {WHEN})+",
    f"{COME}{FETCH}",
    f"(?:i ll|i will|we ll) (?:come|stop by|swing by|be there|pick it up|collect it)(?: by)?(?: {WHEN})*",
    "(?:i m )?on my way",
]
TRANSFERRING = [
    f"(?:{WHEN} )+(?:te |les )?(?:transfiero|hago la transferencia|mando el comprobante)",
    f"(?:i ll|i will) (?:transfer|send the money)(?: {WHEN})*",
]
# With no accent and no pause after it, "si" may be "if": "dale si paso mañana".
MAY_BE_A_CONDITION = re.compile(r"(?i)\bsi (?:paso|pasamos|voy|vamos|retiro|busco|lo|los|me|te|est[aá]|queda)\b")
# "confirmo" can answer no other question.
NAMES_THE_ACT = re.compile(r"\bconfirm")


def is_clear_yes(text: str, *, they_collect: bool = False, they_transfer: bool = False) -> bool:
    """Saying when they will come, or transfer, is small talk if that was agreed, and a change if not."""
    if intents.is_affirmative(text):
        return True
    if len(text) > LONGEST or intents.has_doubts(text) or MAY_BE_A_CONDITION.search(text):
        return False
    small_talk = list(SMALL_TALK)
    if they_collect:
        small_talk = COLLECTING + small_talk
    if they_transfer:
        small_talk = TRANSFERRING + small_talk
    rest = re.sub(rf"\b(?:{'|'.join(small_talk)})\b", "", plain(text))
    return intents.is_affirmative(re.sub(r"\b(?:y|and|e)\b", "", one_line(rest)))


def says_confirm(text: str) -> bool:
    return bool(NAMES_THE_ACT.search(plain(text)))

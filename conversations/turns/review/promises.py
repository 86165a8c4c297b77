"""Sentences that tell the customer that a person is coming."""

import re

from common.text import fold
from conversations.turns.review.cues import any_of

PERSON = any_of(
    r"persona, alguien, asesor\w*, agente, operador\w*, vendedor\w*, companer\w+, colega, equipo, encargad\w+,"
    r"responsable, humano, representante, supervisor\w*, ejecutiv\w+, duen[oa], area, sector, ventas, soporte,"
    r"administracion, person, someone, somebody, human, agent, colleague, team, staff, representative, advisor,"
    r"specialist, manager"
)
YOU = any_of("te, le, lo, la")
GOING_TO = any_of("voy a, vamos a, estoy")
# Stems of what a person would then do.
REACH = any_of("contact, llam, escrib, respond, contest, atend, atiend, ayud, comunic, confirm")
REACH_IN_ENGLISH = any_of(
    "contact, call, reach, get, reply, answer, write, help, assist, follow, take, be with, be in touch"
)
WORDINGS = [
    # Ya te derivo.
    rf"\b(?:{YOU}|los) (?:{GOING_TO} )?deriv\w+",
    # Te transfiero. (But not "te transfiero el dinero".)
    r"\bte (?:transfiero|voy a transferir|estoy transfiriendo)\b(?! (?:el|la|los|las|tu|hoy|manana)\b)",
    # Te paso con una persona.
    rf"\b{YOU} (?:{GOING_TO} )?(?:pas|comuni|conect|pon|transf)\w* (?:en contacto )?con\b.{{0,25}}\b{PERSON}\b",
    # Voy a pasarte con un asesor.
    rf"\b(?:voy a|paso a|ya) (?:derivar|transferir|pasar|comunicar){YOU}\b.{{0,30}}\b{PERSON}\b",
    # Escalé tu caso.
    rf"\b(?:deriv|escal)(?:e|o|amos|ado|ada|ando|are|ar)\b.{{0,40}}\b(?:{PERSON}|caso|consulta|reclamo)\b",
    # Ya avisé al equipo.
    r"\b(?:avise|aviso|avisamos|notifique|llamo|llame|(?:pase|paso) (?:tu|su|el|la) \w+) "
    rf"(?:ya )?al?\b.{{0,25}}\b{PERSON}\b",
    # Un asesor se va a comunicar.
    rf"\b{PERSON}\b.{{0,50}}\b(?:{YOU}|se) (?:van? a |estaran? )?{REACH}\w+",
    # El equipo va a revisar tu caso.
    rf"\b{PERSON}\b.{{0,50}}\b(?:van? a (?:{REACH}\w+|ponerse en contacto|revisar)"
    r"|se pondran? en contacto|se van? a poner en contacto|revisaran?)",
    # En breve te contacta un vendedor.
    rf"\b{YOU} (?:van? a )?{REACH}\w+ (?:\w+ ){{0,3}}(?:un|una|el|la|nuestro) {PERSON}\b",
    # Te va a escribir alguien.
    rf"\b{YOU} (?:van? a )?{REACH}\w+ alguien\b",
    # Te vamos a llamar.
    rf"\b{YOU} (?:van a|vamos a) (?:contactar|llamar)\b",
    # Nos pondremos en contacto.
    r"\b(?:se|nos) (?:pondran|pondremos|van a poner) en contacto",
    # I'm connecting you with our team.
    r"\b(?:transferr?|connect|pass|hand|escalat|forward|putt?)(?:ing|ed)?\b.{0,30}"
    rf"\b(?:to|with)\b.{{0,25}}\b{PERSON}\b",
    # Someone will get back to you.
    rf"\b{PERSON}\b.{{0,40}}(?:\bwill|'ll|\bis going to) (?:\w+ )?{REACH_IN_ENGLISH}",
    # I've notified the manager.
    rf"\bi(?:'ve| have)? (?:notified|alerted|called|asked)\b.{{0,25}}\b{PERSON}\b",
]
PROMISE = re.compile("|".join(WORDINGS))
# Questions, offers, conditions and denials promise nothing.
HEDGES = [
    r"[?¿]",
    r"\bsi (?:lo |asi lo )?(?:quer|quier|prefer|prefier|dese|necesit|hace falta|te parece)",  # si querés
    r"\b(?:puedo|podria|podemos)\b",
    rf"\bno (?:{YOU}|voy|hay|hace)\b(?! preocup)",  # "no te preocupes" denies nothing
    r"\bif you\b",
    r"\b(?:i|we) (?:can|could|cannot|can't)\b",
    r"\bwould you\b",
]
HEDGE = re.compile("|".join(HEDGES))
# A sentence also ends where a question opens, so "Ya te derivo, ¿algo más?" is two.
SENTENCE = re.compile(r".+?(?:[.!?]+(?=\s|$)\s*|\n+|$|(?=¿))", re.DOTALL)


def a_person(text: str) -> bool:
    return any(_promises(sentence) for sentence in SENTENCE.findall(text))


def without(text: str, *, ref: str) -> str:
    """What is left of a reply when the handoff notice says the rest."""
    kept = []
    for sentence in SENTENCE.findall(text):
        names_the_ticket = re.search(rf"\b{ref}\b", sentence)
        if not _promises(sentence) and not names_the_ticket:
            kept.append(sentence)
    return "".join(kept).strip()


def _promises(sentence: str) -> bool:
    folded = fold(sentence).replace("’", "'")
    return bool(PROMISE.search(folded)) and not HEDGE.search(folded)

"""Sentences that tell the customer that a person is coming."""

import re

from common.text import fold

PERSON = (
    r"(?:persona|alguien|asesor\w*|agente|operador\w*|vendedor\w*|companer\w+|colega|equipo|encargad\w+|responsable|humano"
    r"|representante|supervisor\w*|ejecutiv\w+|duen[oa]|area|sector|ventas|soporte|administracion"
    r"|person|someone|somebody|human|agent|colleague|team|staff|representative|advisor|specialist|manager)"
)
REACH = r"(?:contact|llam|escrib|respond|contest|atend|atiend|ayud|comunic|confirm)"
PROMISE = re.compile(
    "|".join(
        [
            r"\b(?:te|le|lo|la|los) (?:(?:voy a|vamos a|estoy) )?deriv\w+",
            r"\bte (?:transfiero|voy a transferir|estoy transfiriendo)\b(?! (?:el|la|los|las|tu|hoy|manana)\b)",
            rf"\b(?:te|le|lo|la) (?:(?:voy a|vamos a|estoy) )?(?:pas|comuni|conect|pon|transf)\w* "
            rf"(?:en contacto )?con\b.{{0,25}}\b{PERSON}\b",
            rf"\b(?:voy a|paso a|ya) (?:derivar|transferir|pasar|comunicar)(?:te|le|lo|la)\b.{{0,30}}\b{PERSON}\b",
            rf"\b(?:deriv|escal)(?:e|o|amos|ado|ada|ando|are|ar)\b.{{0,40}}\b(?:{PERSON}|caso|consulta|reclamo)\b",
            rf"\b(?:avise|aviso|avisamos|notifique|llamo|llame|(?:pase|paso) (?:tu|su|el|la) \w+) "
            rf"(?:ya )?al?\b.{{0,25}}\b{PERSON}\b",
            rf"\b{PERSON}\b.{{0,50}}\b(?:te|le|lo|la|se) (?:van? a |estaran? )?{REACH}\w+",
            rf"\b{PERSON}\b.{{0,50}}\b(?:van? a (?:{REACH}\w+|ponerse en contacto|revisar)"
            r"|se pondran? en contacto|se van? a poner en contacto|revisaran?)",
            rf"\b(?:te|le|lo|la) (?:van? a )?{REACH}\w+ (?:\w+ ){{0,3}}(?:un|una|el|la|nuestro) {PERSON}\b",
            rf"\b(?:te|le|lo|la) (?:van? a )?{REACH}\w+ alguien\b",
            r"\b(?:te|le|lo|la) (?:van a|vamos a) (?:contactar|llamar)\b",
            r"\b(?:se|nos) (?:pondran|pondremos|van a poner) en contacto",
            rf"\b(?:transferr?|connect|pass|hand|escalat|forward|putt?)(?:ing|ed)?\b.{{0,30}}\b(?:to|with)\b.{{0,25}}\b{PERSON}\b",
            rf"\b{PERSON}\b.{{0,40}}(?:\bwill|'ll|\bis going to) (?:\w+ )?"
            r"(?:contact|call|reach|get|reply|answer|write|help|assist|follow|take|be (?:with|in touch))",
            rf"\bi(?:'ve| have)? (?:notified|alerted|called|asked)\b.{{0,25}}\b{PERSON}\b",
        ]
    )
)
# Offers, conditions and denials promise nothing.
HEDGE = re.compile(
    r"[?¿]|\bsi (?:lo |asi lo )?(?:quer|quier|prefer|prefier|dese|necesit|hace falta|te parece)"
    r"|\b(?:puedo|podria|podemos)\b"
    r"|\bno (?:te|le|lo|la|voy|hay|hace)\b(?! preocup)|\bif you\b|\b(?:i|we) (?:can|could|cannot|can't)\b|\bwould you\b"
)
SENTENCE = re.compile(r".+?(?:[.!?]+(?=\s|$)\s*|\n+|$|(?=¿))", re.DOTALL)


def a_person(text: str) -> bool:
    return any(map(_promises, SENTENCE.findall(text)))


def without(text: str, *, ref: str) -> str:
    """What is left of a reply when the handoff notice says the rest."""
    kept = [s for s in SENTENCE.findall(text) if not (_promises(s) or re.search(rf"\b{ref}\b", s))]
    return "".join(kept).strip()


def _promises(sentence: str) -> bool:
    folded = fold(sentence).replace("’", "'")
    return bool(PROMISE.search(folded)) and not HEDGE.search(folded)

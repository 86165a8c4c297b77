"""Sentences that tell the customer that a person is coming, or that we will ask one and come back."""

import re

from common.text import sentences
from conversations.turns.review.reading import statements
from conversations.turns.review.reading.cues import any_of

PERSON = any_of(
    r"persona, alguien, asesor\w*, agente, operador\w*, vendedor\w*, companer\w+, colega, equipo, encargad\w+,"
    r"responsable, humano, representante, supervisor\w*, ejecutiv\w+, duen[oa], area, sector, ventas, soporte,"
    r"administracion, person, someone, somebody, human, agents?, colleagues?, team, staff, representative, advisor,"
    r"specialist, manager"
)
YOU = any_of("te, le, lo, la")
GOING_TO = any_of("voy a, vamos a, estoy")
# Stems of what a person would then do.
REACH = any_of("contact, llam, escrib, respond, contest, atend, atiend, ayud, comunic, confirm")
REACH_IN_ENGLISH = any_of(
    "contact, call, reach, get, reply, answer, write, help, assist, follow, take, be with, be in touch, confirm,"
    "let you know, look into, review"
)
ASK = any_of("consult, pregunt, averigu, cheque, verific, confirm, revis, fij") + r"(?:o|amos|ar\w*|e)"
COME_BACK = any_of("avis, dig, decim, confirm, cuent, contam, respond, contest, escrib") + "(?:o|amos|emos|os)"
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
    rf"\b{PERSON}\b.{{0,50}}\b(?:{YOU}|se) (?:l[oa] )?(?:van? a |estaran? )?{REACH}\w+",
    # El equipo va a revisar tu caso.
    rf"\b{PERSON}\b.{{0,50}}\b(?:van? a (?:{REACH}\w+|ponerse en contacto|revisar)"
    r"|se pondran? en contacto|se van? a poner en contacto|revisaran?)",
    # En breve te contacta un vendedor.
    rf"\b{YOU} (?:van? a )?{REACH}\w+ (?:\w+ ){{0,3}}(?:un|una|el|la|nuestro) {PERSON}\b",
    # Te va a escribir alguien.
    rf"\b{YOU} (?:van? a )?{REACH}\w+ alguien\b",
    # Te vamos a llamar.
    rf"\b{YOU} (?:van a|vamos a|estaremos|estaran) (?:estar )?(?:contacta|llama)(?:r|ndo)\b",
    # Nos pondremos en contacto.
    r"\b(?:se|nos) (?:pondran|pondremos|van a poner) en contacto",
    # Lo consulto y te aviso.
    rf"\b{ASK}\b.{{0,60}}\by (?:ya |enseguida |despues |luego )?(?:te|le) (?:lo )?{COME_BACK}\b",
    # Le pregunto a mi compañera.
    rf"\b(?:(?:voy a|vamos a|dejame) (?:consultar|preguntar)\w*|(?:lo|le|ya|que) (?:consult|pregunt)(?:o|amos))"
    rf" (?:con|al?)\b.{{0,15}}\b(?:{PERSON}|proveedor|deposito|jef[ea])\b",
    # I'll find out and let you know.
    r"\b(?:i|we)(?:'ll| will) (?:\w+ ){0,8}?(?:get|come) back to you\b",
    r"\b(?:check|ask|find out|look into)\b.{0,50}\band (?:get back|come back|let you know)\b",
    rf"\b(?:i'll|i will|let me) (?:ask|check with)\b.{{0,15}}\b{PERSON}\b",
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
    rf"\bno (?:{YOU}|voy|hay|hace)\b",
    r"\bif you\b",
    r"\b(?:i|we) (?:can|could|cannot|can't)\b",
    r"\bwould you\b",
]
HEDGE = re.compile("|".join(HEDGES))
# Help with the goods, on the premises, is no promise that anybody will write.
HELP = re.compile(r"\b(?:ayud|atend|atiend|help|assist|take care|be with)")
IN_PERSON = re.compile(
    r"\b(?:carg\w+|descarg\w+|bajar|cajas|bolsas|bultos|mostrador"
    r"|en (?:el )?(?:local|deposito|negocio)|en la (?:tienda|puerta)"
    r"|(?:cuando|apenas) (?:llegues|vengas|pases)|al llegar|(?:un)?load\w*|carry\w*|pack\w*|counter"
    r"|(?:at|in) the (?:shop|store|door|warehouse)|when you (?:arrive|come|get here))\b"
)
CONTACT = re.compile(r"\b(?:llam|escrib|contact|comunic|por (?:aca|aqui)|call|write|reply|in touch|here\b)")
BUT = re.compile(r"\b(?:pero|asi que|por eso|but|so)\b|;")


def a_person(text: str) -> bool:
    return any(_promises(part) for sentence in sentences(statements.folded(text)) for part in BUT.split(sentence))


def _promises(folded: str) -> bool:
    is_help_in_person = HELP.search(folded) and IN_PERSON.search(folded) and not CONTACT.search(folded)
    return bool(PROMISE.search(folded)) and not HEDGE.search(folded) and not is_help_in_person

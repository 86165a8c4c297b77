"""The ways of saying that something has happened to an order, as patterns over one folded clause.

tests/review_corpus/claims.yaml has the sentences that they are meant for.
"""

import re

from conversations.evidence import Event
from conversations.turns.review.reading.cues import any_of

ORDER = (
    any_of("pedido, orden, compra, encargo, order, purchase") + r"\b(?! minim)(?: (?:n[°o.]* ?|numero )?#?\w*\d\w*)?"
)
PAYMENT = any_of("pago, transferencia, deposito, dinero, plata, pagamento, payment, transfer, money") + r"\b"
THE = any_of("el, la, tu, su, ese, este, o seu, seu, o, the, your, that, this")
# What may stand beside a word for "done" and leave it a plain statement. No word of the future is among these, and
# nor is "queda", as in "con eso queda confirmado".
GLUE = any_of(
    "ya, recien, esta, quedo, fue, ha, he, hemos, sido, quedado, se, encuentra, figura, aparece, como, te, le, nos, lo,"
    "la, todo, bien, listo, hoy, ayer, esta manana, correctamente, con exito, exitosamente, ja, foi, ficou, yes,"
    "is, was, has, have, been, 's, 've, it, i, we, all, already, now, just, successfully, fully, also, went ahead and"
)
GAP = rf"(?: ?{GLUE}\b)* ?"
# "tu pedido de dos vinos está…"
DESCRIBED = r"(?: (?:de|del|por|con|of|for) [^,]{1,40}?(?= (?:ya|esta|quedo|fue|se|ha|is|was|has)\b))?"
# Without its accent, a verb of the past is also a subjunctive: "para que lo cancele".
NOT_A_WISH = r"(?<!que )(?<!que lo )(?<!que te )(?<!que te lo )"
NOT_YET = "(?<!queda )(?<!quede )(?<!dejar )(?<!dejo )"
# What may follow a statement that does not name the order.
ASIDE = (
    r"(?: (?:hace|desde|a las?|a tu|a su|por|con|hacia|para (?:tu|su)|an? \w+ ago|this|earlier|at|with|to you)\b.*)?"
)


def _done(words: str, *, alone: str = "", thing: str = ORDER) -> list[str]:
    """`words` say that it was done to the order, before or after naming it. Those of `alone` need not name it."""
    done = any_of(f"{words}, {alone}" if alone else words) + r"\b"
    wordings = [
        rf"(?<!dejo el )(?<!dejar el )\b{thing}{DESCRIBED}{GAP}\b{done}",  # tu pedido ya quedó confirmado
        rf"{NOT_A_WISH}{NOT_YET}\b{done}{GAP}(?:con |with )?{THE} {thing}",  # ya cancelé tu pedido
    ]
    if alone:
        wordings.append(rf"^\W*{GAP}\b{any_of(alone)}\b(?: {GLUE}\b)*{ASIDE}\W*$")  # ya te lo despachamos
    return wordings


ADDED = any_of("agregue, sume, anadi, saque, quite, inclui, added, removed")
WORDINGS = {
    Event.PLACED: [
        *_done(
            "(?:registr|tom|carg|anot|realiz|cre|gener|ingres|proces|agend|reserv|acept|cerr|aprob)(?:ad[oa]|u?e),"
            "realice, hech[oa], hice, recibid[oa], recibi, recibimos, entro, en marcha, en proceso, en curso, feito,"
            "se (?:realiz|registr|gener|confirm|hiz|cre|proces|carg)o, acabo de (?:confirmar|registrar|hacer|cargar),"
            "ya (?:tenemos|tengo|quedo|(?:registr|tom|confirm|carg|anot)amos),"
            "booked, created, received, got, submitted, processed, accepted, registered, recorded, completed?,"
            r"(?:went|gone) through, all set, in(?=\W*$)",
            alone="confirmad[oa], confirme, encargue, encargado, (?:quedo|esta) reservado, confirmed, placed",
        ),
        rf"\bput (?:{THE} {ORDER} (?:through|in)|(?:through|in) {THE} {ORDER})",
    ],
    Event.CHANGED: [
        *_done(
            "(?:modific|cambi|actualiz|edit|alter)ad[oa], corregid[oa], modifique, cambie, actualice, corregi,"
            "se (?:modific|actualiz)o, ya (?:modific|cambi|actualiz)amos, changed, updated, modified, amended"
        ),
        rf"{NOT_A_WISH}\b(?:{ADDED}|cambie|actualice|changed|updated|(?:agregad|sumad)[oa]s?)\b.{{0,60}}"
        rf"\b(?:al|del|(?:a|de|en|to|from|of|on) {THE}) {ORDER}",
    ],
    Event.ITEMS_CHANGED: [
        rf"^\W*{GAP}(?:l[oa]s )?\b(?:{ADDED}|(?:agregad|sumad)[oa]s?)\b"
        r"(?!.*\b(?:ticket|reclamo|caso|consulta|nota|datos|lista|case|note|request|list))"
    ],
    Event.CANCELLED: _done(
        "acabo de (?:cancelar|anular)",
        alone="(?:cancel|anul)(?:ad[oa]|e), se (?:cancel|anul)o, ya (?:te )?(?:lo )?(?:cancel|anul)amos,"
        "(?:dad[oa]|di|dimos) de baja, cancell?ed",
    ),
    Event.PAID: [
        *_done("saldad[oa]", alone="pagad[oa], abonad[oa], (?:esta|quedo|todo) pago, paid(?: in full)?"),
        rf"#\d+{GAP}(?:paid|pagado)\b",
    ],
    Event.PAYMENT_RECEIVED: [
        *_done(
            "(?:recibid|confirmad|aprobad|registrad|verificad)[oa], recibi, recibimos, ya (?:vimos|vi|tenemos|veo),"
            "registre, verifique, llego, entro, impacto, recebemos, gracias por, thanks? (?:you )?for,"
            "received, got, confirmed, approved, successful, cleared, processed, (?:went|came|gone) through, arrived",
            alone="acreditad[oa], se acredito",
            thing=rf"{PAYMENT}(?! (?:en efectivo|con tarjeta|por transferencia)\b)",
        ),
    ],
    Event.PREPARING: _done(
        "siendo preparad[oa]",
        alone="en preparacion, (?:estamos|estan) (?:preparando|armando|procesando), se esta (?:preparando|armando),"
        "being (?:prepared|packed), we(?:'re| are) (?:already |now )?(?:preparing|packing)",
    ),
    Event.READY: [
        rf"\b{ORDER}{GAP}(?:esta|is|'s)(?: ya| now)? (?:list[oa]|ready)\b"
        r"(?! (?:en|a las|manana|para confirmar|in|at|by|to confirm)\b)",
        r"\bya esta listo para (?:retirar|recoger|que lo)",
    ],
    Event.DISPATCHED: _done(
        "enviad[oa], sent(?: out)?, left",
        alone="despachad[oa], despache, se despacho, ya (?:te )?(?:lo )?(?:despach|envi|mand)amos, salio,"
        "(?:despach|envi|mand)amos(?= hace| ayer| esta manana), viajando, yendo, llegando, en ruta, in transit,"
        "(?:va |viene )?en (?:camino|viaje|reparto), va para alla, a caminho, shipped, dispatched,"
        "on (?:its|the) way, out for delivery",
    ),
    Event.DELIVERED: _done("ya (?:te )?llego", alone="entregad[oa], se entrego, foi entregue, delivered"),
    Event.FREE_DELIVERY: [
        r"\b(?:envio|entrega|flete|reparto|frete|delivery|shipping)\b(?: \S+){0,6}? "
        + any_of("gratis, gratuit[oa], sin (?:cargo|costo), bonificad[oa], por (?:nuestra cuenta|la casa), free, on us")
        + r"\b",
        r"\b(?:mand|envi|llev)(?:o|amos) (?:\w+ ){0,3}(?:gratis|sin (?:cargo|costo))\b",
        r"\b(?:bonific\w+|regal\w+|gratis) el envio\b|\bsin (?:cargo|costo) de envio\b",
        r"\bfree (?:delivery|shipping)\b|\b(?:deliver|ship) (?:it )?(?:for )?free\b",
    ],
}
CLAIMS = {event: re.compile("|".join(wordings)) for event, wordings in WORDINGS.items()}
# Free delivery from some amount, or as something still to reach, is a condition. The amount has its own check.
FREE_FROM = re.compile(
    r"\b(?:desde|a partir|super\w+|pasando|mas de|mayor\w*|lleg\w+ a|falt\w+|sumando|para (?:el|tener)"
    r"|over|above|from|at least"
    r"|or more|o mas|reach|short of|qualify|away from|to get)\b"
)
# These say "no" and claim all the same.
NOT_CHARGED = re.compile(
    r"\bno (?:te |le )?(?:cobr(?:o|amos)|pagas) (?:el )?envio\b|\bel envio no tiene (?:costo|cargo)\b"
)

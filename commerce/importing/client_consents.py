"""The column of a client list that says who has agreed to be sent offers."""

from django.utils.translation import gettext as _

from commerce.importing.layouts import WORDS
from commerce.importing.report import Report
from common.reading.tables import Row
from common.text import plain
from conversations.models import Client
from conversations.transitions import consents

FIELD = "consent"
Values = dict[str, str]  # of one client, by field


def word(agrees: bool) -> str:
    """As the preview shows it."""
    return _("yes") if agrees else _("no")


def read(row: Row, report: Report) -> Values:
    cell = row.text(FIELD)
    if cell in WORDS["not_given"]:
        return {}
    if plain(cell) not in WORDS["agrees"] + WORDS["refuses"]:
        report.refuse(row, FIELD, _("“%(cell)s” is neither yes nor no.") % {"cell": cell})
        return {}
    return {FIELD: word(plain(cell) in WORDS["agrees"])}


def stored(clients: list[Client]) -> dict[int, str]:
    """Returns the last word of those of these clients who have given one, by id."""
    ids = [client.pk for client in clients]
    agreed = consents.in_force().filter(client__in=ids).values_list("client", flat=True)
    refused = consents.have_said_no().filter(pk__in=ids).values_list("pk", flat=True)
    return dict.fromkeys(agreed, word(True)) | dict.fromkeys(refused, word(False))


def refusal_in(values: Values) -> Values:
    """When two rows are about one person, a no in either of them holds."""
    return {FIELD: word(False)} if values.get(FIELD) == word(False) else {}


def settle(by_phone: dict[str, Values]) -> list[str]:
    """Drops the yes of anybody who has since said no, and gives the warnings for the preview."""
    yes = word(True)
    agreeing = {phone for phone, values in by_phone.items() if values.get(FIELD) == yes}
    if not agreeing:
        return []
    warnings = [_("Import a yes only for people who agreed to get your offers. WhatsApp may ask for proof.")]
    said_no = consents.have_said_no().values_list("phone", "aliases__key")
    if overruled := agreeing & {phone for phones in said_no for phone in phones}:
        warning = _("Left without offers, because they have refused them before: %(count)s.")
        warnings.append(warning % {"count": len(overruled)})
    for phone in overruled:
        del by_phone[phone][FIELD]
    return warnings


def write(by_id: dict[int, Values]) -> None:
    yes, no = word(True), word(False)
    consents.record_import(
        agreed=[pk for pk, values in by_id.items() if values.get(FIELD) == yes],
        refused=[pk for pk, values in by_id.items() if values.get(FIELD) == no],
    )

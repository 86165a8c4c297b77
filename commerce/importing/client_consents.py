"""The column of a client list that says who has agreed to be sent offers."""

from django.utils.translation import gettext as _

from commerce.importing.layouts import WORDS
from commerce.importing.report import Report
from common.reading.tables import Row
from common.text import plain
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


def settle(by_phone: dict[str, Values]) -> list[str]:
    """Drops the yes of anybody who has since said no, and gives the warnings for the preview."""
    yes = word(True)
    agreeing = {phone for phone, values in by_phone.items() if values.get(FIELD) == yes}
    if not agreeing:
        return []
    warnings = [_("Import a yes only for people who agreed to get your offers. WhatsApp may ask for proof.")]
    if overruled := agreeing & set(consents.have_said_no().values_list("phone", flat=True)):
        warning = _("Left without offers, because they opted out or withdrew their consent: %(count)s.")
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

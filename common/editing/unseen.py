"""Refuses a save over a change that its author has not seen.

A page carries a fingerprint of each value that it showed, in the hidden input `seen`. When it is posted, the values
stored now are compared with those. If one has changed, and the page would put something else in its place, the save is
refused. The page comes back with what was typed, and with the newer value in each field that was not touched. A text
of several lines that both have edited comes back merged, so the page also carries that text as it showed it.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core import signing
from django.http import QueryDict
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from common.editing.diffs import Line, changed_lines
from common.editing.merging import Merged, Overlap, merge
from common.numbers import row_id
from common.text import clean

INPUT = "seen"
TEXTS = "/texts"  # its key among the fingerprints
Value = list[str]  # of one input, as a browser would post it
Row = dict[str, Value]  # by field
FormSet = forms.BaseModelFormSet[Any, Any]


@dataclass(frozen=True)
class Difference:
    label: str
    lines: list[Line]  # from what is stored now to what the page would have saved
    overlaps: Sequence[Overlap] = ()  # of a text that was merged
    was_merged: bool = False


class Stored:
    """What a page would show if it were opened now. Its form and formsets are unbound.

    `beside` is any text that the page shows outside its fields, and that its author must have seen before saving.
    """

    def __init__(self, form: forms.BaseForm, formsets: Sequence[FormSet] = (), beside: str = "") -> None:
        self.form = form
        self.formsets = formsets
        self.beside = beside

    def seen(self) -> str:
        """The value of the hidden input."""
        fingerprints = {name: _fingerprint(value) for name, value in _stored_row(self.form).items()}
        for formset in self.formsets:
            for pk, row in _stored_rows(formset).items():
                fingerprints |= {f"{formset.prefix}/{pk}/{name}": _fingerprint(value) for name, value in row.items()}
        return json.dumps(fingerprints | {"": _fingerprint([self.beside]), TEXTS: self._packed_texts()})

    def differences(self, posted: QueryDict) -> list[Difference]:
        """What was changed since the posted page was opened. A script that posts no `seen` is not checked."""
        seen = _seen_in(posted)
        if not seen:
            return []
        found = []
        merges = self._merges(posted)
        typed = _posted_row(self.form, posted, prefix="")
        for name, value in _stored_row(self.form).items():
            if name in seen and _fingerprint(value) not in (seen[name], _fingerprint(typed[name])):
                field = self.form[name]
                if name in merges:
                    lines = changed_lines(clean(value[0]).strip(), merges[name].text)
                    found.append(Difference(str(field.label), lines, merges[name].overlaps, was_merged=True))
                else:
                    lines = changed_lines(_in_words(field, value), _in_words(field, typed[name]))
                    found.append(Difference(str(field.label), lines))
        now = json.loads(self.seen())
        for formset in self.formsets:
            if _of_formset(formset, now) != _of_formset(formset, seen):
                found.append(_difference_in_rows(formset, posted))
        if seen.get("") != now[""]:
            found.append(Difference(_("It now reads"), [("same", line) for line in self.beside.splitlines()]))
        return found

    def rebased(self, posted: QueryDict) -> QueryDict:
        """What the page would post if its author opened it now and made the same edits again."""
        seen = _seen_in(posted)
        data = posted.copy()
        merged = _merged(_stored_row(self.form), _posted_row(self.form, posted, prefix=""), seen, key="")
        _write(data, merged | {name: [both.text] for name, both in self._merges(posted).items()}, prefix="")
        for formset in self.formsets:
            _rebase_rows(formset, posted, data)
        data[INPUT] = self.seen()
        return data

    def _texts(self) -> dict[str, str]:
        stored = _stored_row(self.form)
        return {name: stored[name][0] for name in stored if isinstance(self.form.fields[name].widget, forms.Textarea)}

    def _packed_texts(self) -> str:
        return signing.Signer(salt=TEXTS).sign_object(self._texts(), compress=True)

    def _merges(self, posted: QueryDict) -> dict[str, Merged]:
        """By name, each text that both the page's author and somebody else have edited."""
        try:
            shown = signing.Signer(salt=TEXTS).unsign_object(str(_seen_in(posted).get(TEXTS, "")))
        except signing.BadSignature:
            return {}
        merges = {}
        for name, stored in self._texts().items():
            base, typed = shown.get(name, stored), posted.get(name, "")
            if len({_fingerprint([text]) for text in (base, stored, typed)}) == 3:
                merges[name] = merge(base, theirs=stored, ours=typed)
        return merges


def typed_texts(posted: QueryDict) -> list[str]:
    """Returns what the author typed on a page, where there is no form to show it in again."""
    seen = _seen_in(posted)
    touched = [name for name in seen if name in posted and _fingerprint(posted.getlist(name)) != seen[name]]
    added_rows = [name for name in posted if name.endswith("-text")]
    return [text for name in touched + added_rows if (text := str(posted[name]).strip())]


def _seen_in(posted: QueryDict) -> dict[str, str]:
    try:
        seen = json.loads(posted.get(INPUT, "{}"))
    except (ValueError, RecursionError):
        return {}
    return seen if isinstance(seen, dict) else {}


def _fingerprint(value: Value) -> str:
    """The same whatever line ends the browser gives it, and in whatever order its choices come."""
    parts = sorted(text for part in value if (text := clean(part).strip()))
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def _compared_fields(form: forms.BaseForm) -> Iterator[forms.BoundField]:
    """A file's input and a secret's are left out: an empty one keeps what is stored, and neither may be shown."""
    for field in form.visible_fields():
        if not field.field.disabled and not isinstance(field.field.widget, forms.FileInput | forms.PasswordInput):
            yield field


def _stored_row(form: forms.BaseForm) -> Row:
    row = {}
    for field in _compared_fields(form):
        if isinstance(field.field, forms.BooleanField):
            row[field.name] = ["on"] if field.value() else []
            continue
        widget: Any = getattr(field.field.widget, "widget", field.field.widget)  # admin wraps that of a relation
        shown = widget.format_value(field.value())
        row[field.name] = list(shown) if isinstance(shown, list) else [str(shown or "")]
    return row


def _posted_row(form: forms.BaseForm, posted: QueryDict, *, prefix: str) -> Row:
    return {field.name: posted.getlist(prefix + field.name) for field in _compared_fields(form)}


def _merged(stored: Row, typed: Row, seen: dict[str, str], *, key: str) -> Row:
    """The typed value of each field that was touched, and the stored one of the rest."""
    untouched = {name for name, value in typed.items() if _fingerprint(value) == seen.get(key + name)}
    return {name: stored[name] if name in untouched else typed[name] for name in stored}


def _write(data: QueryDict, row: Row, *, prefix: str) -> None:
    for name, value in row.items():
        data.pop(prefix + name, None)
        if value:
            data.setlist(prefix + name, value)


def _in_words(field: forms.BoundField, value: Value) -> str:
    chosen = [part for part in value if part]
    if isinstance(field.field, forms.BooleanField):
        return _("yes") if chosen else _("no")
    if isinstance(field.field, forms.ModelChoiceField) and field.field.queryset is not None:
        rows = field.field.queryset.filter(pk__in=[row_id(part) for part in chosen])
        return "\n".join(str(field.field.label_from_instance(row)) for row in rows)
    labels = {str(key): str(label) for key, label in getattr(field.field, "choices", [])}
    return "\n".join(labels.get(part, part) for part in chosen)


# The rows of an inline, such as a product's volume prices


def _stored_rows(formset: FormSet) -> dict[str, Row]:
    return {str(form.instance.pk): _stored_row(form) for form in formset.initial_forms}


def _posted_rows(formset: FormSet, posted: QueryDict) -> list[tuple[str, Row]]:
    """Each with its primary key, which is empty for a new one."""
    total = posted.get(f"{formset.prefix}-TOTAL_FORMS", "")
    count = min(int(total[:5]), formset.absolute_max) if total.isdecimal() else 0
    prefixes = [f"{formset.prefix}-{position}-" for position in range(count)]
    blank = formset.empty_form
    return [(posted.get(f"{prefix}id", ""), _posted_row(blank, posted, prefix=prefix)) for prefix in prefixes]


def _of_formset(formset: FormSet, fingerprints: dict[str, str]) -> dict[str, str]:
    return {key: value for key, value in fingerprints.items() if key.startswith(f"{formset.prefix}/")}


def _difference_in_rows(formset: FormSet, posted: QueryDict) -> Difference:
    blank = formset.empty_form
    stored = {pk: _row_in_words(blank, row) for pk, row in _stored_rows(formset).items()}
    names = {str(form.instance.pk): str(form.instance) for form in formset.initial_forms}
    now = [text or names[pk] for pk, text in stored.items()]
    typed = [_row_in_words(blank, row) or names.get(pk, "…") for pk, row in _posted_rows(formset, posted)]
    label = capfirst(blank._meta.model._meta.verbose_name_plural)
    return Difference(str(label), changed_lines("\n".join(now), "\n".join(typed)))


def _row_in_words(blank: forms.BaseForm, row: Row) -> str:
    filled = {name: value for name, value in row.items() if any(value)}
    return " · ".join(f"{blank[name].label}: {_in_words(blank[name], value)}" for name, value in filled.items())


def _rebase_rows(formset: FormSet, posted: QueryDict, data: QueryDict) -> None:
    """The rows that are stored now come first. An edited row that somebody deleted comes back as a new one."""
    seen = _seen_in(posted)
    rows = _stored_rows(formset)
    added = []
    for pk, typed in _posted_rows(formset, posted):
        key = f"{formset.prefix}/{pk}/"
        was_edited = any(_fingerprint(value) != seen.get(key + name) for name, value in typed.items())
        if pk in rows:
            rows[pk] = _merged(rows[pk], typed, seen, key=key)
        elif was_edited and not typed.get("DELETE"):
            added.append(typed)
    blank = formset.empty_form
    already_there = {_row_in_words(blank, row) for row in rows.values()}  # as after a double click on Save
    added = [row for row in added if _row_in_words(blank, row) not in already_there]

    for name in [name for name in data if name.startswith(f"{formset.prefix}-")]:
        del data[name]
    for position, row in enumerate([*({"id": [pk], **row} for pk, row in rows.items()), *added]):
        _write(data, row, prefix=f"{formset.prefix}-{position}-")
    data[f"{formset.prefix}-INITIAL_FORMS"] = str(len(rows))
    data[f"{formset.prefix}-TOTAL_FORMS"] = str(len(rows) + len(added))

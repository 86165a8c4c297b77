"""Loads a business from a folder of data. The demo's are in SAMPLES. docs/going-live.md gives the format."""

import functools
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml
from django.db import transaction
from django.db.models import Model

from commerce.api import options, terms
from commerce.catalogue.how_sold import option_editing
from commerce.importing import running
from commerce.models import DeliveryOption, OptionGroup, PaymentMethod, Product, Promotion, SellingHours, Shop
from common import transactions
from common.reading.files import UnreadableFile, decode
from config.demo import removal, sample_history
from conversations.clients import privacy
from conversations.models import Business, Client, ClientCategory, FixedReply, Marker, MenuItem, Scenario, TicketKind
from escalations.models import SavedReply
from knowledge import documents, index
from knowledge.models import Document, SynonymGroup

_CONFIG = Path(__file__).parents[1]
SAMPLES = {"grocer": _CONFIG / "sample", "pizzeria": _CONFIG / "sample-pizzeria", "support": _CONFIG / "sample-support"}
USUAL_SAMPLE = "grocer"
MARKER = "sample"
# The lists in business.yaml, with the field that identifies a row.
LISTS: dict[str, tuple[type[Model], str]] = {
    "menu": (MenuItem, "title"),
    "fixed_replies": (FixedReply, "key"),
    "saved_replies": (SavedReply, "title"),
    "synonyms": (SynonymGroup, "words"),
    "ticket_kinds": (TicketKind, "code"),
    "scenarios": (Scenario, "name"),
}
# These lists have the API's fields. They are read last, because they may name products and client categories.
TERMS: dict[str, tuple[type[Model], str, type[terms.OwnersSerializer]]] = {
    "delivery": (DeliveryOption, "code", terms.DeliveryOptionSerializer),
    "payment_methods": (PaymentMethod, "code", terms.PaymentMethodSerializer),
    "promotions": (Promotion, "name", terms.PromotionSerializer),
    "option_groups": (OptionGroup, "name", options.OptionGroupSerializer),
    "selling_hours": (SellingHours, "name", options.SellingHoursSerializer),
}
SINGLES: dict[str, type[Business] | type[Shop]] = {"business": Business, "shop": Shop}


def is_loaded() -> bool:
    return Marker.objects.filter(name=MARKER, data__loaded=True).exists()


def which_was_loaded() -> str:
    """Returns a key of SAMPLES, even after that sample was removed. If none was ever loaded, it is the usual one."""
    stored = Marker.objects.filter(name=MARKER).values_list("data__which", flat=True).first()
    return stored or USUAL_SAMPLE


@transaction.atomic
def load_once(which: str = USUAL_SAMPLE) -> bool:
    """Never over a business that somebody set up, and never again after it was removed."""
    if Marker.objects.filter(name=MARKER).exists() or Business.objects.exists():
        return False
    load(SAMPLES[which], sample=True)
    sample_history.load(yaml.safe_load((SAMPLES[which] / "history.yaml").read_bytes()))
    Marker.put(MARKER, loaded=True, which=which, categories=list(ClientCategory.objects.values_list("pk", flat=True)))
    return True


@transaction.atomic
def load(folder: Path, *, sample: bool = False) -> None:
    """Raises ValidationError, UnreadableFile or YAMLError, and then nothing has changed."""
    transactions.allow_long_work()
    data = _read(folder / "business.yaml") | _read(folder / "scenarios.yaml")
    if unknown := set(data) - set(LISTS) - set(TERMS) - set(SINGLES):
        raise UnreadableFile(f"Unknown sections: {', '.join(sorted(unknown))}.")
    for name, single in SINGLES.items():
        _save(single.current(), data.get(name, {}))
    for name, (model, key) in LISTS.items():
        for fields in data.get(name, []):
            row = model._default_manager.filter(**{key: fields.get(key)}).first() or model()
            _save(row, {**fields, "sample": sample})
    for path in sorted(folder.glob("documents/[!.]*")):
        documents.import_file(path.name, path.read_bytes(), sample=sample)
    for path in folder.glob("products.*"):
        already_there = list(Product.objects.values_list("pk", flat=True))
        _import("products", path)
        Product.objects.exclude(pk__in=already_there).update(sample=sample)
    for kind in ("options", "clients", "charges"):
        for path in folder.glob(f"{kind}.*"):
            _import(kind, path)
    for name in TERMS:
        for fields in data.get(name, []):
            _save_terms(name, fields, sample=sample)


def _import(kind: str, path: Path) -> None:
    report = running.run(kind, path.read_bytes(), apply=True, decimal=None, progress=running.no_progress)
    for header, _meaning in report.unconfirmed:
        report.errors.append(f"“{header}” names no category in business.yaml. Add it there, or remove the column.")
    if report.errors:
        raise UnreadableFile("\n".join(f"{path.name}: {error}" for error in report.errors))


def _save_terms(name: str, fields: dict[str, Any], *, sample: bool) -> None:
    model, key, serializer_class = TERMS[name]
    if isinstance(minutes := fields.get("cutoff"), int):  # YAML reads 17:00 as a number in base 60
        fields = {**fields, "cutoff": f"{minutes // 60}:{minutes % 60:02}" if minutes > 24 else f"{minutes}:00"}
    rows: Any = model._default_manager.filter(**{key: fields.get(key)})
    row = rows.first()
    if model is OptionGroup:
        skus = map(str, fields.get("skus") or [])
        row = option_editing.known(rows, str(fields.get(key)), skus, str(fields.get("section", "")))
    serializer = serializer_class(row, data=fields, partial=row is not None)
    if not serializer.is_valid():
        said = [f"{field}: {json.dumps(why, ensure_ascii=False)}" for field, why in serializer.errors.items()]
        raise UnreadableFile(f"In {name}, {fields.get(key)}: {'; '.join(said)}")
    serializer.save(sample=sample)


def remove_history() -> None:
    for client in Client.objects.filter(conversation__sample=True):
        privacy.erase(client)


@transaction.atomic
def remove(*, resetting: Collection[str] = ()) -> None:
    """Whatever staff have edited stays. No setting changes but those whose keys are in `resetting`."""
    transactions.allow_long_work()
    if not is_loaded():
        return
    for client in removal.test_clients():
        privacy.erase(client)
    removal.scenario_results().delete()
    index.touch()
    for rows in removable_rows():
        if rows.going.model is Document:
            for document in rows.going:
                documents.delete(document)
        else:
            rows.going.delete()
    for setting in unchanged_settings():
        if setting.key in resetting:
            setting.reset()
    Marker.put(MARKER, loaded=False, which=which_was_loaded())


def removable_rows() -> list[removal.Rows]:
    synonyms = [group["words"] for group in _samples_business(which_was_loaded())["synonyms"]]
    return removal.rows(synonyms=synonyms, category_ids=Marker.objects.get(name=MARKER).data["categories"])


def unchanged_settings() -> list[removal.Setting]:
    """Those that have the sample's value, where that is not the default."""
    sample = _samples_business(which_was_loaded())
    found = []
    for section, single in SINGLES.items():
        row = single.current()
        for name, sample_value in sample[section].items():
            setting = removal.Setting(row, name)
            # By words, because saving a form changes line ends.
            if str(setting.value).split() == str(sample_value).split() and setting.value != setting.default:
                found.append(setting)
    return found


@functools.cache
def _samples_business(which: str) -> dict[str, Any]:
    """Parsed once, because the dashboard's checklist asks for it on every visit."""
    return _read(SAMPLES[which] / "business.yaml")


def _read(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    return dict(yaml.safe_load(decode(path.read_bytes())) or {})


def _save(row: Model, fields: dict[str, Any]) -> None:
    for field, value in fields.items():
        row._meta.get_field(field)  # raises for a misspelt name, which setattr would accept
        if isinstance(value, list):
            value = "\n".join(str(line) for line in value)
        setattr(row, field, value)
    row.full_clean()
    row.save()

"""Runs an import from a command or as a job."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import QuerySet

from commerce.importing import charge_lists, clients, option_lists, products
from commerce.importing.file_import import FileImport
from commerce.importing.layouts import IGNORE
from commerce.importing.price_lists.price_headers import is_price
from commerce.importing.report import Report
from common.reading.files import UnreadableFile
from conversations.models import Job
from conversations.workers.jobs import Progress, job_kind
from skills_app.tools import Json

IMPORTERS = {"products": products, "clients": clients, "charges": charge_lists, "options": option_lists}
Importer = Callable[[bytes, FileImport], None]
MARKS = {"comma": ",", "point": "."}
MAY_SKIP_BAD_ROWS = ["products"]  # in the others, one row may depend on another


def no_progress(done: float) -> None:
    """For a caller with nobody to show it to."""


def run(
    kind: str,
    data: bytes,
    *,
    apply: bool,
    decimal: str | None,
    progress: Progress,
    columns: Mapping[str, str] | None = None,
    skip_bad_rows: bool = False,
    user: User | None = None,
    importer: Importer | None = None,
) -> Report:
    """`columns` says what some headers mean. Once a file is imported so, that holds for any with the same headers.

    `importer` takes the place of the kind's own `run`.
    """
    report = Report()
    layout = IMPORTERS[kind].layout_for(columns or {}, report)
    how = FileImport(layout, report, apply, skip_bad_rows, MARKS.get(decimal or ""), progress, user)
    try:
        (importer or IMPORTERS[kind].run)(data, how)
    except UnreadableFile as error:
        report.errors = [str(error)]
    report.columns = list(layout.meanings.items())
    if how.may_write:
        layout.remember()
    return report


def is_a_meaning(kind: str, meaning: str) -> bool:
    return meaning == IGNORE or meaning in IMPORTERS[kind].meanings() or (kind == "products" and is_price(meaning))


@dataclass(frozen=True)
class ImportRequest:
    kind: str  # a key of IMPORTERS
    apply: bool  # false for a preview
    decimal: str  # a key of MARKS, or empty
    columns: dict[str, str] = dataclasses.field(default_factory=dict)  # the owner's meanings, by header
    skip_bad_rows: bool = False


@job_kind("import_file", lane=Job.Lane.IMPORT, parameters=ImportRequest)
def import_job(request: ImportRequest, job: Job, progress: Progress) -> Json:
    report = run(
        request.kind,
        bytes(job.upload),
        apply=request.apply,
        decimal=request.decimal,
        progress=progress,
        columns=request.columns,
        skip_bad_rows=request.skip_bad_rows,
        user=job.user,
    )
    return dataclasses.asdict(report)


def jobs_of(kind: str) -> QuerySet[Job]:
    return Job.objects.filter(lane=import_job.lane, parameters__kind=kind)

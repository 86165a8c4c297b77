import io
import os
import zipfile

import openpyxl
import pytest
from django.utils import translation

from common.reading import isolation, tables
from common.reading.files import UnreadableFile
from knowledge.formats import readers
from tests.common.bad_readers import crash, environment, hoard, spin
from tests.files import pdf

SMALL = isolation.ResourceLimits(megabytes=200, seconds=2)


@pytest.mark.parametrize(
    ("function", "message"), [(spin, "over 2 seconds"), (hoard, "over 200 MB"), (crash, "Damaged")]
)
def test_a_reader_past_its_limits_is_stopped_with_the_cause(function, message):
    with pytest.raises(UnreadableFile, match=message):
        isolation.read(function, b"", SMALL, if_damaged="Damaged")


def test_a_reader_gets_none_of_our_secrets():
    assert "TWILIO_AUTH_TOKEN" in os.environ.keys() - isolation.read(environment, b"", SMALL, if_damaged="")


def test_a_readers_refusal_is_in_the_users_language():
    with translation.override("es"), pytest.raises(UnreadableFile, match="contraseña"):
        readers.read("a.pdf", pdf(password="x"))


class Skus:
    def is_header(self, line):
        return "sku" in line

    def fields_of(self, header, columns):
        return [name if name == "sku" else None for name in header]


def rows(data):
    table = tables.read(data, Skus(), needs="")
    return [(row.number, row.text("sku")) for row in table.rows]


@pytest.mark.parametrize("stray", ["AZ1048576", "XFD1048576", "XFD3", "B1048576"])
def test_a_stray_cell_in_a_far_corner_changes_nothing(stray):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["A4"], book.active[stray] = "sku", "A-1", 7, "x"
    book.save(packed := io.BytesIO())
    assert rows(packed.getvalue()) == [(2, "A-1"), (4, "7")]


def test_a_workbook_with_styles_that_only_excel_forgives_is_read():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "sku", 7
    book.active["A2"].number_format = "00000"
    book.save(clean := io.BytesIO())
    with zipfile.ZipFile(clean) as source, zipfile.ZipFile(exported := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"</fills>", b"<fill/></fills>"))
    assert rows(exported.getvalue()) == [(2, "00007")]


def test_a_million_empty_lines_are_no_rows_and_too_many_full_ones_are_refused():
    assert rows(b"sku\n" + b"\n" * 10**6 + b"A-1") == [(10**6 + 2, "A-1")]
    with pytest.raises(UnreadableFile, match="too many rows"):
        rows(b"sku\n" + b"a\n" * 10**6)


@pytest.mark.parametrize("tags", ["<p>", "<div>", "<font><p>"])
def test_paragraphs_that_are_never_closed_are_read(tags):
    page = "".join(f"{tags}Párrafo {number}" for number in range(600))
    assert readers.read("a.html", page.encode()).text.split("\n\n") == [f"Párrafo {n}" for n in range(600)]
    with pytest.raises(UnreadableFile, match="nested too deeply"):
        readers.read("a.html", b"<div>x" * 8000)


def test_a_small_word_file_with_a_huge_text_is_refused_unread():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", "<w:p><w:r><w:t>a</w:t></w:r></w:p>" * 10**6)
    with pytest.raises(UnreadableFile, match="once unpacked: over 10 MB"):
        readers.read("a.docx", packed.getvalue())

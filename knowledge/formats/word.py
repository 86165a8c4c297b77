"""A Word document as Markdown. Call it through common.reading.isolation."""

import io
import re
import zipfile
from xml.etree import ElementTree

from common.text import one_line
from knowledge.formats import cents

MARGINS = re.compile(r"word/(header|footer)\d*\.xml")
PAGE_NUMBER = re.compile(r"(?i)\W*(?:p[aá]g(?:ina|e)?\W*)?(?:\d{1,3}\W*)?(?:(?:de|of|/)\W*\d{0,3}\W*)?")


def read(data: bytes) -> tuple[str, list[str]]:
    """Returns its text, and the lines of its headers and footers."""
    import mammoth
    from markdownify import markdownify

    html = mammoth.convert_to_html(
        io.BytesIO(data), style_map="p[style-name='Title'] => h1:fresh", convert_image=lambda image: []
    ).value
    text = markdownify(
        cents.in_html(html),
        heading_style="ATX",
        table_infer_header=True,
        escape_underscores=False,
        escape_asterisks=False,
    )
    return text, _in_the_margins(data)


def _in_the_margins(data: bytes) -> list[str]:
    """Each line once, and no page numbers."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    lines = []
    for name in filter(MARGINS.fullmatch, archive.namelist()):
        for paragraph in ElementTree.fromstring(archive.read(name)).iterfind(".//{*}p"):
            runs = [*paragraph.iterfind("{*}r"), *paragraph.iterfind("*/{*}r")]  # not those of a text box inside it
            in_order = [run for run in paragraph.iterfind(".//{*}r") if run in runs]
            lines.append(one_line("".join(_text_of(part) for run in in_order for part in run)))
    return [line for line in dict.fromkeys(lines) if not PAGE_NUMBER.fullmatch(line)]


def _text_of(part: ElementTree.Element) -> str:
    kind = part.tag.rpartition("}")[2]
    return {"t": part.text or "", "tab": " ", "ptab": " ", "br": " ", "noBreakHyphen": "-"}.get(kind, "")

"""The price list as a PDF, at one client's prices."""

import contextlib
import functools
import hashlib
import itertools
from datetime import timedelta
from typing import NamedTuple

from babel.dates import format_date
from django.contrib.staticfiles import finders
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from commerce.catalogue import tags
from commerce.models import Product, Shop
from common.text import fold, join_filled
from conversations.models import Business
from conversations.monitoring import alerts
from conversations.workers.chores import chore
from skills_app.waiting import release_connection

MOST_PRODUCTS = 5000  # about a hundred pages
FOLDER = "price-lists"
KEPT = timedelta(days=30)
# Admin's own font, which has the Latin, Greek and Cyrillic letters and the signs of currencies.
FONTS = {"": "unfold/fonts/inter/Inter-Regular.woff2", "B": "unfold/fonts/inter/Inter-Bold.woff2"}
MISSING_LETTER = "□"
MOST_NAMED = 5
LINE = 5.5  # millimetres, as are these
PRICE_COLUMN = 35


class _Row(NamedTuple):
    heading: str
    product: str
    price: str
    notes: str


def stored(products: list[Product], category_id: int | None, business: Business) -> str:
    """Returns its name in the media storage. The same list is made once, whoever asks for it."""
    ordered = sorted(
        products, key=lambda one: (not one.section, fold(one.section), fold(one.subsection), fold(one.name))
    )
    business = business.with_replies_read()
    rows = [_row(product, category_id, business) for product in ordered]
    day = format_date(business.now().date(), "long", business.reply_language)
    subtitle = join_filled(" · ", [business.say("price_list_title"), day, Shop.current().quote_note])
    name = f"{FOLDER}/{hashlib.sha256(repr((business.name, subtitle, rows)).encode()).hexdigest()}.pdf"
    release_connection()
    if default_storage.exists(name):
        return name
    if unprintable := [text for text in [business.name, subtitle, *itertools.chain(*rows)] if _lacks_letters(text)]:
        _tell_staff(list(dict.fromkeys(unprintable)))
        release_connection()
    return default_storage.save(name, ContentFile(_pdf(business.name, subtitle, rows)))


@chore("delete_old_price_lists", every=timedelta(days=1))
def delete_old() -> None:
    with contextlib.suppress(FileNotFoundError):  # none was ever made
        for file in default_storage.listdir(FOLDER)[1]:
            if default_storage.get_modified_time(f"{FOLDER}/{file}") < timezone.now() - KEPT:
                default_storage.delete(f"{FOLDER}/{file}")


def _row(product: Product, category_id: int | None, business: Business) -> _Row:
    tag = tags.of(product, category_id, business)
    notes = tag.notes(business) + ([business.say("product_sold_out")] if product.stock == 0 else [])
    heading = join_filled(" · ", [product.section, product.subsection])
    return _Row(heading, product.label, business.money(tag.price), "; ".join(notes))


def _pdf(title: str, subtitle: str, rows: list[_Row]) -> bytes:
    from fpdf import FPDF  # here, because most processes never make one

    pdf = FPDF()
    for style, path in FONTS.items():
        pdf.add_font("Inter", style, finders.find(path))
    pdf.add_page()

    def write(text: str, *, style: str = "", size: int = 10, width: float = 0) -> None:
        pdf.set_font("Inter", style, size)
        text = _printable(text)
        if pdf.get_string_width(text) < (width or pdf.epw) - 2:  # `cell` is many times quicker
            pdf.cell(width, LINE, text, new_x="LMARGIN", new_y="NEXT")
        else:
            pdf.multi_cell(width, LINE, text, align="L", new_x="LMARGIN", new_y="NEXT")

    write(title, style="B", size=16)
    write(subtitle)
    for heading, section in itertools.groupby(rows, key=lambda row: row.heading):
        pdf.ln(LINE)
        if pdf.will_page_break(LINE * 4):
            pdf.add_page()
        write(heading, style="B", size=12)
        for row in section:
            if pdf.will_page_break(LINE * 3):
                pdf.add_page()
            pdf.set_font("Inter", "B", 10)
            pdf.cell(0, LINE, _printable(row.price), align="R", new_x="LMARGIN")
            write(row.product, width=pdf.epw - PRICE_COLUMN)
            if row.notes:
                write(f"    {row.notes}", size=8)
            pdf.set_draw_color(220)
            pdf.line(pdf.l_margin, pdf.y, pdf.l_margin + pdf.epw, pdf.y)
    return bytes(pdf.output())


@functools.cache
def _letters_of_the_font() -> frozenset[str]:
    from fontTools.ttLib import TTFont

    return frozenset(map(chr, TTFont(finders.find(FONTS[""])).getBestCmap()))


def _printable(text: str) -> str:
    """A letter or a digit that the font lacks shows as a box. An emoji only adorns, and is left out."""
    known = _letters_of_the_font()
    printed = ""
    for character in text:
        if character in known:
            printed += character
        elif character.isalnum():
            printed += MISSING_LETTER
        elif character.isspace():
            printed += " "
    return printed


def _lacks_letters(text: str) -> bool:
    return any(one.isalnum() for one in set(text) - _letters_of_the_font())


def _tell_staff(texts: list[str]) -> None:
    named = ", ".join(texts[:MOST_NAMED])
    with alerts.in_their_language():
        alerts.store(
            key=f"price-list-letters:{hashlib.sha256(named.encode()).hexdigest()}",
            title=_("The PDF price list cannot show some letters"),
            body=_("Customers see a box in place of each. Add a name in Latin letters to: %(names)s")
            % {"names": named},
            link=reverse("admin:commerce_product_changelist"),
        )

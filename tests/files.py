"""Small files of the kinds that people send and upload."""

import io

import openpyxl
import pypdf
from PIL import Image


def picture(size=(40, 30), kind="PNG"):
    Image.new("RGB", size, "teal").save(packed := io.BytesIO(), kind)
    return packed.getvalue()


def pdf(pages=1, password=None):
    writer = pypdf.PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(100, 100)
    if password:
        writer.encrypt(password)
    writer.write(packed := io.BytesIO())
    return packed.getvalue()


def workbook(*sheets, formats=()):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    for cell, shown in formats:
        book.active[cell].number_format = shown
    book.save(packed := io.BytesIO())
    return packed.getvalue()

"""Imports a price list of 50,000 rows, with two extra price columns: new from CSV, then updated from XLSX."""

import io
import time

import openpyxl

from benchmarks.rig import empty_installation

HEADER = ["Código", "Producto", "Marca", "Stock", "Precio", "Precio desde 10", "Precio mayorista"]
ROWS = [[f"{n:06}", f"Artículo {n}", f"Marca {n % 90}", n % 500, 1000 + n, 950 + n, 900 + n] for n in range(50_000)]


def files():
    lines = [
        ";".join(
            [
                *map(str, row[:4]),
                *(f"{price:,},50".replace(",", ".", 1) if price >= 1000 else f"{price},50" for price in row[4:]),
            ]
        )
        for row in ROWS
    ]
    yield "CSV", "\r\n".join([";".join(HEADER), *lines]).encode("cp1252")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [HEADER, *ROWS]:
        sheet.append(row)
    book.save(packed := io.BytesIO())
    yield "XLSX", packed.getvalue()


with empty_installation():
    from commerce.importing import running

    for name, data in files():
        started = time.perf_counter()
        report = running.run("products", data, apply=True, decimal=None, progress=lambda _: None)
        assert not report.errors, report.errors
        print(f"{name}: {report.created} new, {report.updated} updated, in {time.perf_counter() - started:.1f} s")

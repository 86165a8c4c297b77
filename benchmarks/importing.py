"""Imports a price list of 100,000 rows, with two extra price columns: new from CSV, then updated from XLSX.

Meanwhile another connection keeps taking a product's lock, as an order does.
"""

import io
import threading
import time

import openpyxl
import psycopg

from benchmarks.rig import empty_installation

HEADER = ["Código", "Producto", "Marca", "Stock", "Precio", "Precio desde 10", "Precio mayorista"]
ROWS = [[f"{n:06}", f"Artículo {n}", f"Marca {n % 90}", n % 500, 1000 + n, 950 + n, 900 + n] for n in range(100_000)]


def files():
    lines = [
        ";".join([*map(str, row[:4]), *(f"{price:,}".replace(",", ".") + ",50" for price in row[4:])]) for row in ROWS
    ]
    yield "CSV", "\r\n".join([";".join(HEADER), *lines]).encode("cp1252")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [HEADER, *ROWS]:
        sheet.append(row)
    book.save(packed := io.BytesIO())
    yield "XLSX", packed.getvalue()


def keep_ordering(parameters, waits, finished):
    with psycopg.connect(**parameters, autocommit=True) as database:
        while not finished.wait(0.1):
            started = time.perf_counter()
            database.execute("SELECT FROM commerce_product WHERE id = 1 FOR NO KEY UPDATE")
            waits.append(time.perf_counter() - started)


with empty_installation():
    from django.db import connection

    from commerce.importing import running

    for name, data in files():
        waits, finished = [], threading.Event()
        orders = threading.Thread(target=keep_ordering, args=(connection.get_connection_params(), waits, finished))
        orders.start()
        started = time.perf_counter()
        report = running.run("products", data, apply=True, decimal=None, progress=lambda _: None)
        took = time.perf_counter() - started
        finished.set()
        orders.join()
        assert not report.errors, report.errors
        print(f"{name}: {report.created} new, {report.updated} updated, {took:.1f} s; orders waited {max(waits):.1f} s")

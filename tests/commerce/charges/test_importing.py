import io
from datetime import date

import openpyxl
import pytest

from commerce import charges
from commerce.importing import running
from commerce.models import Charge
from conversations.models import Client

pytestmark = pytest.mark.usefixtures("shop")
HEADER = "Teléfono;Cliente;Factura;Concepto;Importe;Vencimiento\n"
ROWS = "11 5555-0101;Ana Paz;F-2;Abono;1.234,50;10/02/2027\n+5491155550101;;F-1;Seña;$ 100;2027-01-05\n"


def load(content, apply=True):
    data = content.encode() if isinstance(content, str) else content
    return running.run("charges", data, apply=apply, decimal=None, progress=running.no_progress)


def stored():
    return [(one.reference, str(one.total), one.due_on) for one in Charge.objects.order_by("pk")]


def test_a_list_is_entered_by_due_date_and_once():
    content = f"{HEADER}{ROWS};Total;;;1.334,50;\n"
    preview = load(content, apply=False)
    assert (preview.created, len(preview.warnings), stored(), Client.objects.count()) == (2, 1, [], 0)
    assert (load(content).errors, load(content).unchanged) == ([], 2)
    assert stored() == [("F-1", "100.00", date(2027, 1, 5)), ("F-2", "1234.50", date(2027, 2, 10))]
    assert (str(Client.objects.get()), str(Client.objects.get().accounts.get().balance)) == ("Ana Paz", "1334.50")


def test_a_spreadsheets_own_numbers_and_dates():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Phone", "Invoice", "Total", "Due date"])
    book.active.append([5491155550101, 2291, 0.1 + 0.2, date(2027, 1, 5)])
    book.save(saved)
    assert (load(saved.getvalue()).errors, stored()) == ([], [("2291", "0.30", date(2027, 1, 5))])


def with_dates(*written):
    return "phone,invoice,total,due date\n" + "".join(f'1155550101,F-{n},5,"{one}"\n' for n, one in enumerate(written))


@pytest.mark.parametrize(
    "written",
    [
        ["03/02/2027"],
        ["02/03/2027", "03/24/2027"],
        ["3.2.27 10:30", "24.3.27 10:30"],
        ["2027/02/03", "24/03/2027"],
        ["2027-02-03T00:00:00Z"],
        ["3 Feb 2027", "03/24/2027"],
        ["February 3, 2027"],
        ["3 de febrero de 2027", "24-abr-27"],
    ],
)
def test_the_files_other_dates_say_whether_the_day_comes_first(written):
    assert (load(with_dates(*written)).errors, stored()[0]) == ([], ("F-0", "5.00", date(2027, 2, 3)))


def test_a_file_with_both_orders_is_refused_at_the_date_that_could_be_either():
    [error] = load(with_dates("24/03/2027", "02/03/2027", "03/24/2027")).errors
    assert error.startswith("Row 3, column “due date”: “02/03/2027” could be two dates")


def test_a_later_file_corrects_one_and_does_not_bring_back_one_that_was_voided():
    load(HEADER + ROWS)
    charges.void(Charge.objects.get(reference="F-1"))
    report = load(HEADER + ROWS.replace("1.234,50", "1.300,00").replace("$ 100", "200").replace("F-", "f-"))
    assert report.changes == [["f-2", "amount", "$ 1.234,50", "$ 1.300"]]
    assert [(one.status, one.total) for one in Charge.objects.order_by("pk")] == [("void", 100), ("unpaid", 1300)]


def test_a_billing_programs_export_enters_only_what_is_left_to_pay():
    Client.objects.create(email="Ana@Example.com")
    header = "EmailAddress,InvoiceNumber,Reference,Description,Total,InvoiceAmountDue,Currency,Status\n"
    rows = [
        "ana@example.com,I-1,PO 9,Seats,100.00,40.00,ARS,Awaiting Payment",
        "ana@example.com,I-1,PO 9,Support,100.00,40.00,ARS,Awaiting Payment",
        "ana@example.com,I-2,,Seats,100.00,0.00,ARS,",
        "gone@example.com,I-3,,Seats,100.00,100.00,USD,Voided",
    ]
    report = load(header + "\n".join(rows))
    assert (stored(), "rows 4, 5" in report.notes[0]) == ([("I-1", "40.00", None)], True)
    report = load(header + rows[0].replace("40.00", "10.00"))
    assert (stored(), "Record those payments" in report.warnings[0]) == ([("I-1", "40.00", None)], True)


@pytest.mark.parametrize(
    ("row", "column"),
    [
        ("123,,F-9,5,,,", "phone"),
        (",nadie@example.com,F-9,5,,,", "email"),
        ("1155550101,,,5,,,", "reference"),
        ("1155550101,,F-8,6,,,", "reference"),
        ("1155550102,,F-1,100,,,", "reference"),
        ("1155550101,,F-9,-5,,,", "amount"),
        ("1155550101,,F-9,,,,", "amount"),
        ("1155550101,,F-9,1e40,,,", "amount"),
        ("1155550101,,F-9,5,31/02/2027,,", "due date"),
        ("1155550101,,F-9,5,10/02,,", "due date"),
        ("1155550101,,F-9,5,,USD,", "currency"),
        ("1155550101,,F-9,5,,U$S,", "currency"),
        ("1155550101,,F-9,5,,Dólares,", "currency"),
        ("1155550101,,F-9,5,,,En disputa", "status"),
    ],
)
def test_a_bad_cell_is_named_and_nothing_is_imported(row, column):
    load(HEADER + ROWS)
    report = load(f"phone,email,reference,amount,due date,currency,status\n1155550101,,F-8,5,,,\n{row}\n")
    assert ([error.partition(":")[0] for error in report.errors], len(stored())) == ([f"Row 3, column “{column}”"], 2)

"""The order in which a PDF's text is read. Each page is given as lines, with the left edge of each piece."""

import pytest
from fpdf import FPDF

from knowledge.formats import pdfs
from tests.repository import ROOT

STYLES = {"#": ("B", 18), "*": ("B", 12)}


def read(*lines, ruled=()):
    """A piece that begins with # is large, and one with * is bold."""
    pdf = FPDF()
    pdf.add_page()
    for number, line in enumerate(lines):
        for left, text in line.items():
            pdf.set_font("Helvetica", *STYLES.get(text[0], ("", 10)))
            pdf.text(left, 20 + number * 7, text.lstrip("#*"))
    if ruled:
        pdf.set_y(200)
        with pdf.table(ruled):
            pass
    return [line for line in pdfs.to_markdown(bytes(pdf.output())).splitlines() if line]


def test_a_menu_side_by_side():
    assert pdfs.to_markdown((ROOT / "tests/exports/menu_side_by_side.pdf").read_bytes()).split("\n\n") == [
        *("## LOCRO 9.800", "maíz blanco, porotos y panceta", "## CARBONADA 11.400", "zapallo, carne y duraznos"),
        *("## HUMITA 6.200", "choclo rallado con queso de cabra", "## TAMAL 4.700", "harina de maíz con charqui"),
    ]


def test_a_heading_or_a_line_across_the_page_parts_the_columns_above_from_those_below():
    assert read(
        {10: "#Platos"},
        {10: "*Locro", 80: "$ 9.800", 110: "*Humita", 180: "$ 600"},
        {10: "con panceta", 110: "con queso"},
        {10: "#Postres"},
        {10: "*Flan", 80: "$ 900", 110: "*Budín", 180: "$ 1.200"},
        {110: "de pan"},
        {60: "Los precios incluyen el servicio de mesa y el pan."},
    ) == [
        *("## Platos", "### Locro $ 9.800", "con panceta", "### Humita $ 600", "con queso"),
        *("## Postres", "### Flan $ 900", "### Budín $ 1.200", "de pan"),
        "Los precios incluyen el servicio de mesa y el pan.",
    ]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            [{10: "Pan", 50: "900", 75: "Té", 115: "800", 140: "Sal", 180: "300"}, {10: "Torta", 50: "1.200"}],
            ["Pan 900", "Torta 1.200", "Té 800", "Sal 300"],
        ),
        (
            [{10: "$ 900", 40: "Pan", 110: "$ 800", 140: "Té"}, {10: "$ 500", 40: "Sal", 110: "$ 950", 140: "Café"}],
            ["$ 900 Pan", "$ 500 Sal", "$ 800 Té", "$ 950 Café"],
        ),
        (
            [{10: "Pan ........ $ 900" + " " * 30 + "Té ........ $ 800"}, {10: "Sal ........ $ 500"}],
            ["Pan $ 900", "Sal $ 500", "Té $ 800"],
        ),
        (
            [{10: "Amasamos cada día con harina", 110: "Enviamos por la tarde"}, {10: "orgánica.", 110: "en bici."}],
            ["Amasamos cada día con harina", "orgánica.", "Enviamos por la tarde", "en bici."],
        ),
        (
            [
                {10: "*Pan", 110: "*Té"},
                {10: "de campo", 110: "verde"},
                {10: "*Sal", 110: "*Café"},
                {10: "fina", 110: "solo"},
            ],
            ["## Pan", "de campo", "## Sal", "fina", "## Té", "verde", "## Café", "solo"],
        ),
    ],
    ids=["three lists", "prices first", "padded with spaces", "prose", "no prices"],
)
def test_text_side_by_side_is_read_a_column_at_a_time(lines, expected):
    assert read(*lines) == expected


@pytest.mark.parametrize(
    "rows",
    [
        [["Pizza", "Chica", "Grande"], ["Muzza", "$ 8.000", "$ 12.000"], ["Fugazza", "$ 8.500", "$ 12.500"]],
        [["Muzza", "Chica $ 8.000", "Grande $ 12.000"], ["Fugazza", "Chica $ 8.500", "Grande $ 12.500"]],
        [["Lunes a viernes", "de mañana y de tarde"], ["Sábados", "de mañana"], ["Domingos", "cerrado"]],
        [["001", "Yerba", "12", "Del Monte", "1.200,00"], ["002", "Azúcar", "10", "Ledesma", "980,00"]],
    ],
    ids=["sizes", "named sizes", "hours", "codes"],
)
def test_a_table_is_read_across(rows):
    assert read(*({10 + 38 * place: cell for place, cell in enumerate(row)} for row in rows)) == list(
        map(" | ".join, rows)
    )


def test_a_ruled_table_keeps_a_cell_of_several_lines_whole():
    days = "martes y jueves por la tarde, salvo los feriados y los días de lluvia fuerte"
    assert read({10: "Zonas"}, ruled=[["Zona", "Días", "Costo"], ["Sur", days, "$ 500"]]) == [
        *("Zonas", "| Zona | Días | Costo |", "| --- | --- | --- |", f"| Sur | {days} | $ 500 |")
    ]


def test_frames_around_lists_of_dishes_are_no_table():
    cells = [["Pan $ 900\nSal $ 500", "Té $ 800\nCafé $ 950"], ["Flan $ 700\nSopa $ 600", "Jugo $ 400\nAgua $ 300"]]
    lines = [line.removeprefix("## ") for line in read({10: "Carta"}, ruled=cells)]
    assert lines == ["Carta", *"\n".join(cell for column in zip(*cells, strict=True) for cell in column).splitlines()]


def test_small_raised_digits_are_a_prices_cents():
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("Helvetica", size=20)
    pdf.write_html("Yerba $1.299<sup>90</sup>")
    assert pdfs.to_markdown(bytes(pdf.output())) == "Yerba $1.299,90"

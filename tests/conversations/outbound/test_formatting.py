import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations.outbound import formatting


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("## Envíos\nVa **mañana**, *quizás* ~~hoy~~", "*Envíos*\nVa *mañana*, _quizás_ ~hoy~"),
        ("SKU_A_B mide 2*3*4 y es #1", "SKU_A_B mide 2*3*4 y es #1"),
        (
            "[la lista](https://x.example/a_b_c?ñ=1) o https://x.example/_a_",
            "la lista (https://x.example/a_b_c?ñ=1) o https://x.example/_a_",
        ),
        ("* uno\n* dos\n\nFin\n\n3. tres\n4. cuatro", "- uno\n- dos\n\nFin\n\n3. tres\n4. cuatro"),
        ("| Zona | Costo |\n|---|---|\n| Sur | 5 |\n| Norte | 6 |", "Zona:\n- *Sur* · Costo: 5\n- *Norte* · Costo: 6"),
        ("# **Título**\n\n> cita\n\n`a**b`", "*Título*\n\n> cita\n\n`a**b`"),
        ("Hay:\n- uno\n- dos\n¿Cuál querés?", "Hay:\n- uno\n- dos\n\n¿Cuál querés?"),
        ("1. uno\n   sigue\nTotal: 5", "1. uno\n  sigue\n\nTotal: 5"),
        ("<b>x</b> & y", "<b>x</b> & y"),
    ],
)
def test_markdown_becomes_whatsapp_formatting(markdown, shown):
    assert formatting.to_whatsapp(markdown) == shown


@given(
    st.lists(
        st.tuples(st.sampled_from(["hola", "ñandú.", "😀", "👩‍👩‍👧", "\n", "\n\n", " ", "x"]), st.integers(1, 900)),
        max_size=12,
    )
)
def test_splitting_loses_nothing_and_every_piece_fits(runs):
    text = "".join(word * times for word, times in runs)
    pieces = formatting.pieces(text)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(piece.strip() and formatting.size(piece) <= 1600 for piece in pieces)

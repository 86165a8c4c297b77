from knowledge import passages


def test_every_piece_of_a_table_has_its_header():
    rows = [f"| Localidad {number} | {number}00 |" for number in range(200)]
    pieces = passages.pieces("\n".join(["| Zona | Costo |", "|---|---|", *rows]))
    assert all(piece.text.startswith("| Zona | Costo |") and len(piece.text) <= 1500 for piece in pieces)
    assert [line for piece in pieces for line in piece.text.split("\n")[2:]] == rows

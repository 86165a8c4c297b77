from hypothesis import given
from hypothesis import strategies as st

from commerce.importing import amounts


@given(
    st.decimals("0.01", "9999999", places=2),
    st.sampled_from([",.", ".,", " ,", "'.", "_,"]),
    st.sampled_from(["{}", "$ {}", "{} ARS"]),
)
def test_an_amount_with_cents_is_read_exactly_whatever_the_files_mark(amount, marks, shape):
    written = f"{amount:,.2f}".translate(str.maketrans(",.", marks)).replace("_", "")
    assert {amounts.number(shape.format(written), mark=mark, currency="ARS") for mark in (None, ",", ".")} == {amount}

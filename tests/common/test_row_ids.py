import pytest

TOO_LONG = "9" * 5000  # int() refuses it


@pytest.mark.parametrize("path", ["knowledge/document/{}/history/", "skills_app/guide/{}/change/"])
def test_an_id_of_thousands_of_digits_is_not_found(shop, owner, path):
    assert owner.get(f"/admin/{path.format(TOO_LONG)}").status_code == 404


def test_copying_a_template_with_such_an_id_opens_an_empty_form(shop, owner):
    assert owner.get(f"/admin/conversations/template/add/?copy={TOO_LONG}").status_code == 200

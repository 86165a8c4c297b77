"""An admin page's form, as a browser would post it."""

from bs4 import BeautifulSoup


def values_of(response):
    """By name, a list each."""
    page = BeautifulSoup(response.text, "html.parser")
    form = page.select_one("form:has([name=seen])")
    values = {}
    for field in form.select("input[name], textarea[name], select[name]"):
        kind = field.get("type")
        if kind in ("submit", "file") or (kind in ("checkbox", "radio") and not field.has_attr("checked")):
            continue
        if field.name == "select":
            given = [option.get("value", "") for option in field.select("option[selected]")]
        elif field.name == "textarea":
            given = [field.text.removeprefix("\n").replace("\n", "\r\n")]
        else:
            given = [field.get("value", "on" if kind == "checkbox" else "")]
        values.setdefault(field["name"], []).extend(given)
    return values


class Form:
    """It stays as it was opened, until `save` gives it a page that came back with a refusal."""

    def __init__(self, client, path):
        self.client, self.path = client, path
        self.values = values_of(client.get(path))

    def save(self, **typed):
        """A value of None unticks a box. Gives the page that follows."""
        posted = {name: value for name, value in (self.values | typed).items() if value is not None}
        response = self.client.post(self.path, posted, follow=True)
        self.was_saved = bool(response.redirect_chain)
        if not self.was_saved:
            self.values = values_of(response)
        return response.text


def change(client, row):
    return Form(client, f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/change/")

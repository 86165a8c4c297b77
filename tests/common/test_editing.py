from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib import admin
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client as Browser
from django.test import RequestFactory

from commerce.models import Price, Product
from common.editing.base import EditingAdmin
from conversations.models import Client
from knowledge import documents
from knowledge.models import Document
from skills_app.models import Guide
from tests.forms import Form, change

pytestmark = pytest.mark.usefixtures("shop")
REFUSED = "changed after you opened it"


@pytest.fixture
def document():
    return documents.save(Document(title="Retiros", body="Por el portón."))


def test_every_form_that_saves_has_the_check():
    request = RequestFactory().get("/")
    request.user = User(is_superuser=True)
    editable = [one for one in admin.site._registry.values() if one.has_change_permission(request)]
    assert [one.model for one in editable if not isinstance(one, EditingAdmin)] == [Guide]  # it has its own page


def test_no_form_takes_its_own_values_for_a_change(demo, owner, request):
    request.getfixturevalue("order")
    saved = []
    for model, model_admin in admin.site._registry.items():
        row = model._default_manager.order_by("pk").last()
        if row and isinstance(model_admin, EditingAdmin) and 'name="_save"' in _page(owner, row):
            was_sample = getattr(row, "sample", False)
            form = change(owner, row)
            page = form.save()
            assert form.was_saved, (model, REFUSED in page)
            assert getattr(model._default_manager.get(pk=row.pk), "sample", False) == was_sample, model
            saved.append(model)
    assert len(saved) > 15


def _page(client, row):
    return client.get(f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/change/").text


def test_the_second_editor_is_refused_sees_the_difference_and_can_then_save(owner, document):
    first, second = change(owner, document), change(owner, document)
    first.save(body="Por el portón turquesa.")
    page = second.save(body="Por el portón, hasta las seis.")
    assert ("You both changed" in page, "turquesa" in page, second.values["body"]) == (
        True,
        True,
        ["Por el portón, hasta las seis."],
    )
    assert Document.objects.get().body == "Por el portón turquesa."
    second.save(body="Por el portón turquesa, hasta las seis.")
    assert Document.objects.get().body == "Por el portón turquesa, hasta las seis."


def test_an_old_form_does_not_publish_again_what_was_unpublished(owner, document):
    old = change(owner, document)
    change(owner, document).save(published=None)
    assert REFUSED in old.save(title="Retiro")
    old.save()
    assert Document.objects.values_list("title", "published").get() == ("Retiro", False)


def test_a_double_click_on_save_is_no_conflict(owner, document):
    form = change(owner, document)
    assert [REFUSED in form.save(body="Por atrás.") for _ in range(2)] == [False, False]


def test_an_address_that_the_bot_saved_meanwhile_is_kept(owner, customer):
    customer.ask("Una consulta")
    form = change(owner, customer.conversation.client)
    Client.objects.update(delivery_address="Mitre 12")
    assert REFUSED in form.save(name="Ana")
    form.save()
    assert Client.objects.values_list("name", "delivery_address").get() == ("Ana", "Mitre 12")


def test_stock_sold_meanwhile_is_not_brought_back(owner, yerba, request):
    form = change(owner, yerba)
    request.getfixturevalue("order")
    assert REFUSED in form.save(name="Yerba suave")
    form.save()
    assert Product.objects.values_list("name", "stock").get() == ("Yerba suave", 17)


def test_a_volume_price_that_somebody_deleted_or_added_is_noticed(owner, yerba):
    form = change(owner, yerba)
    Price.objects.all().delete()
    Price.objects.create(product=yerba, from_quantity=50, amount=900)
    assert REFUSED in form.save(**{"prices-0-amount": "1000"})
    form.save()
    assert sorted(Price.objects.values_list("from_quantity", "amount")) == [(10, 1000), (50, 900)]


def test_every_version_of_a_document_can_be_reached_and_rolled_back_to(owner, document):
    for number in range(12):
        document.body = f"Versión {number}."
        documents.save(document)
    history = f"/admin/knowledge/document/{document.pk}/history/"
    assert "Por el portón." in owner.get(history, {"page": 2}).text
    newest, oldest = document.versions.first(), document.versions.last()
    owner.post(history, {"version": oldest.pk, "current": newest.pk - 1})
    assert Document.objects.get().body == "Versión 11."
    owner.post(history, {"version": oldest.pk, "current": newest.pk})
    assert Document.objects.get().body == "Por el portón."


def test_every_add_form_acts_once_and_the_same_page_can_add_another(owner):
    form = Form(owner, "/admin/conversations/client/add/")
    with ThreadPoolExecutor(2) as clicks:
        list(clicks.map(lambda _click: (form.save(name="Ana"), connection.close()), range(2)))
    form.save(name="Beto")
    Form(owner, form.path).save(name="Ana")
    assert sorted(Client.objects.values_list("name", flat=True)) == ["Ana", "Ana", "Beto"]


def test_a_guide_is_added_once_merged_and_outlives_its_deletion(owner):
    text = "---\nname: extra\ndescription: Algo.\n---\nUno.\n\nDos."
    assert [owner.post("/admin/skills_app/guide/add/", {"text": text}).status_code for _click in range(2)] == [302, 302]
    first, second = (change(owner, Guide.objects.get(name="extra")) for _editor in range(2))
    first.save(text=text.replace("Uno", "1"))
    second.save(text=text.replace("Dos", "2"))
    second.save()
    assert Guide.objects.get(name="extra").draft.endswith("1.\n\n2.\n")
    Guide.objects.filter(name="extra").delete()
    assert "Lo último" in owner.post(first.path, first.values | {"text": f"{text} Lo último."}).text


def test_a_forged_post_gets_no_page_that_would_post_it_again(agent, business):
    business(require_two_step=True)
    browser = Browser(enforce_csrf_checks=True)
    browser.force_login(agent, backend="django.contrib.auth.backends.ModelBackend")
    assert browser.post("/admin/conversations/label/add/", {"seen": "", "name": "x"}).status_code == 403

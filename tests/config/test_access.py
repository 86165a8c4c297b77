import io
import re

import pytest
from bs4 import BeautifulSoup
from django.contrib import admin
from django.contrib.auth.models import User
from django.core.management import call_command
from django.urls import reverse

from commerce.models import Product
from commerce.payments import by_staff
from config import urls
from conversations.models import ClientCategory, Conversation
from knowledge.search import search
from tests.customers import close_window, work

pytestmark = pytest.mark.usefixtures("shop")


def test_every_admin_page_opens_for_an_owner_in_both_languages(demo, owner, request):
    request.getfixturevalue("order")
    for language in ("es", "en"):
        for model in admin.site._registry:
            name, row = f"admin:{model._meta.app_label}_{model._meta.model_name}", model._default_manager.first()
            pages = [
                reverse(f"{name}_changelist") + "?q=ñ",
                *([reverse(f"{name}_change", args=[row.pk])] if row else []),
            ]
            for page in pages:
                response = owner.get(page, headers={"Accept-Language": language})
                has_nested_forms = re.findall(r"</?form\b", response.text)[::2].count("</form")  # a browser drops one
                assert (response.status_code, has_nested_forms) == (200, 0), page
            assert owner.get(reverse(f"{name}_add")).status_code in (200, 403)


def test_every_custom_page_and_api_route_refuses_staff_with_no_permission(demo, signed_in, api, client):
    nobody, call = signed_in(User.objects.create_user("nobody", is_staff=True)), api("No group")
    pk = str(Conversation.objects.first().pk)
    own = [
        "/admin/" + re.sub("<.*?>", lambda m: pk if "int" in m[0] else "products", str(p.pattern))
        for p in urls.staff_pages
    ]
    documents = [f"/admin/knowledge/document/{tail}/" for tail in ("preview", "restore/1", "try", "import")]
    more = [
        "/admin/conversations/scenario/runs/",
        f"/admin/conversations/scenario/from/{pk}/",
        "/admin/conversations/scenario/runs/1/0/",
        "/admin/skills_app/guide/1/change/",
        "/admin/skills_app/guide/1/history/",
        "/admin/knowledge/document/1/history/",
        "/admin/auth/user/1/access/",
    ]
    for path in own + documents + more:
        assert (
            nobody.post(path).status_code in (403, 404) if "/why/" in path else nobody.post(path).status_code == 403
        ), path
        assert client.post(path).status_code == 302, path
    for prefix, _, _ in urls.api.registry:
        assert (call("get", f"{prefix}/").status_code, client.get(f"/api/v1/{prefix}/").status_code) == (403, 401)


def test_an_editors_token_cannot_reply_nor_an_agents_change_prices(api, customer):
    customer.ask("Una consulta")
    assert api("Editors")("post", f"conversations/{customer.conversation.pk}/reply/", {"text": "x"}).status_code == 403
    assert api("Agents")("post", "products/", {"sku": "A", "name": "a", "price": "1"}).status_code == 403


def test_repeated_failed_logins_lock_out(agent, client):
    for _ in range(5):
        client.post("/admin/login/", {"username": "agents", "password": "guess"})
    assert client.post("/admin/login/", {"username": "agents", "password": "correct horse 9"}).status_code == 429


def test_replying_and_releasing_through_the_api(api, customer, other):
    call = api()
    customer.ask("Una consulta")
    other.ask("Otra")
    (row,) = call("get", "conversations/", {"address": customer.address.replace("549", "54")}).json()["results"]
    base = f"conversations/{row['id']}/"
    sent = [call("post", f"{base}reply/", {"text": "Hola"}, **{"Idempotency-Key": "k"}) for _ in range(2)]
    assert [(response.status_code, response.json()["id"]) for response in sent] == [(201, sent[0].json()["id"])] * 2
    work()
    assert call("post", f"{base}release/", {"note": "Interna"}).json()["state"] == "bot"
    assert [m["text"] for m in call("get", f"{base}messages/").json()["results"]] == [
        "Hola",
        "Con gusto.",
        "Una consulta",
    ]
    close_window()
    refused = call("post", f"{base}reply/", {"text": "Tarde"})
    assert (refused.status_code, refused.json()["reason"]) == (409, "window_closed")


def test_another_system_keeps_documents_products_and_orders_in_sync(api, customer, request):
    call, ref = api(), request.getfixturevalue("order").ref
    document = call("post", "documents/", {"title": "Jirafas", "body": "No vendemos jirafas."}).json()
    assert search("jirafa").hits[0].document == document["name"] == "jirafas.md"
    assert (call("delete", f"documents/{document['id']}/").status_code, search("jirafa").hits) == (204, [])

    (product,) = call("get", "products/", {"sku": "y-1"}).json()["results"]
    changed = call("patch", f"products/{product['id']}/", {"prices": [{"from_quantity": 5, "amount": "9"}]}).json()
    assert (changed["prices"], Product.objects.get().stock) == (
        [{"category": None, "from_quantity": 5, "amount": "9.00"}],
        17,
    )
    assert call("post", "products/", {"sku": "y-1", "name": "Otra", "price": "1"}).status_code == 400

    assert call("patch", f"orders/{ref}/", {"status": "delivered", "total": "1"}).json()["total"] == "3703.50"
    assert call("patch", f"orders/{ref}/", {"status": "new"}).status_code == 409
    call("post", f"orders/{ref}/paid/")
    assert [
        payment["status"] for payment in call("get", "payments/", {"address": customer.address}).json()["results"]
    ] == ["paid"]


def test_the_schema_is_valid_and_has_no_warnings():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=(out := io.StringIO()))
    assert "/api/v1/conversations/{id}/reply/" in out.getvalue()


@pytest.mark.parametrize(
    ("route", "name", "value"),
    [
        ("conversations", "state", "bot"),
        ("quotes", "status", "confirmed"),
        ("orders", "status", "new"),
        ("products", "sku", "y-1"),
    ],
)
def test_a_filter_matches_its_value_and_an_empty_or_unknown_one_matches_nothing(api, request, route, name, value):
    request.getfixturevalue("order")
    call = api()
    assert [call("get", f"{route}/", {name: given}).json()["count"] for given in (value, "", " ", "x")] == [1, 0, 0, 0]


def test_lists_are_newest_first_and_an_address_picks_one_client(api, customer, other):
    customer.ask("Una consulta")
    other.ask("Otra")
    call = api()

    def clients(**query):
        return [row["id"] for row in call("get", "clients/", query).json()["results"]]

    first, second = customer.conversation.client_id, other.conversation.client_id
    assert [clients(), clients(address=customer.address), clients(address="")] == [[second, first], [first], []]


def test_a_token_stops_working_when_its_user_is_no_longer_staff(api):
    call = api()
    assert call("get", "orders/").status_code == 200
    User.objects.update(is_staff=False)
    assert (call("get", "orders/").status_code, call("get", "schema/").status_code) == (401, 401)


def test_no_list_shows_a_raw_amount(demo, owner, request):
    by_staff.confirm_transfer(request.getfixturevalue("order"), user=User.objects.get(username="owners"))
    ClientCategory.objects.update(credit_limit=124400)
    raw = []
    for model in admin.site._registry:
        page = owner.get(reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist"))
        cells = BeautifulSoup(page.text, "html.parser").select("#result_list td")
        raw += [(model, cell.text) for cell in cells if re.search(r"\d{4}[.,]\d\d\b", cell.text)]
    assert raw == []
    assert "$ 124.400<" in owner.get("/admin/conversations/clientcategory/?o=2").text

import pytest

from config.operations import after_restore
from connections.models import Action, Connection, ConnectionTool
from conversations.models import Client, Marker
from skills_app import guides
from tests.fakes.http import Response, Sink
from tests.forms import Form, change
from tests.outside_system import BOOK, PARCEL, SECRET, row_of, tick

ADD = "/admin/connections/connection/add/"
ANYBODY = "shows the same data to anybody who asks"
pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def rosa():
    return Client.objects.create(name="Rosa", phone="+5491155550101")


def try_it(owner, client, **arguments):
    path = f"/admin/connections/connectiontool/{ConnectionTool.objects.get().pk}/try/"
    posted = {"client": client.pk, "key": owner.get(path).context["form"]["key"].value()}
    posted |= {f"argument-{name}": value for name, value in arguments.items()}
    return lambda **more: owner.post(path, posted | more)


def test_a_tool_is_made_by_hand_with_no_schema(owner, system, use):
    Form(owner, ADD).save(name="diary", description="Turnos: ver y reservar", url=system.url, password=SECRET)
    form = Form(owner, f"/admin/connections/connectiontool/add/?connection={Connection.objects.get().pk}")
    rows = [
        {"name": "size", "source": "required", "value_type": "integer", "choices": "2 | 4", "meaning": "Personas"},
        {"name": "phone", "source": "fixed", "value_type": "text", "fixed_value": "tel:{client.phone}"},
        {"name": "paid", "source": "fixed", "value_type": "boolean", "fixed_value": "False", "in_query": "on"},
    ]
    typed = {f"parameters-{place}-{name}": value for place, row in enumerate(rows) for name, value in row.items()}
    typed |= {"parameters-TOTAL_FORMS": 3, "name": "book", "description": "Reserva.", "method": "POST"}
    assert "{day} cannot be filled" in form.save(**typed, path="/tables/{day}")
    form.save(**typed, path="/tables/{size}")
    tool = ConnectionTool.objects.get()
    assert tool.arguments_schema()["properties"] == {
        "size": {"type": "integer", "description": "Personas", "enum": [2, 4]}
    }
    assert (tool.writes, tool.asks_first) == (True, True)
    change(owner, tool).save(asks_first=None)
    use("book", size=4)
    (request,) = system.requests
    assert (request.path, request.query, request.json["phone"][:8]) == ("/tables/4", {"paid": "false"}, "tel:+549")


def test_a_value_that_was_typed_and_not_marked_as_fixed_is_refused(connect, owner):
    form = change(owner, connect(PARCEL).tools.get())
    assert "do neither" in form.save(**{f"{row_of(form, 'code')}fixed_value": "{client.phone}"})


def test_saving_a_page_untouched_keeps_what_the_form_cannot_show(connect, owner, call):
    lines = {"type": "array", "items": {"type": "object", "properties": {"sku": {"type": "string"}}}}
    parameters = {"start": {"type": "string", "maxLength": 9, "enum": ["a|b", "c"]}, "lines": lines}
    connection = connect(
        BOOK | {"parameters": parameters, "fixed": {"who": {"id": "{client.phone}"}, "n": 3, "s": "3"}}
    )
    before = call("get", f"connections/{connection.pk}/").json()
    for form in (change(owner, connection), change(owner, connection.tools.get())):
        form.save()
        assert form.was_saved
    assert call("get", f"connections/{connection.pk}/").json() == before


def test_no_page_shows_the_secret_even_when_a_save_is_refused(connect, owner, call):
    connection = connect(PARCEL)
    first, second, third = (change(owner, connection) for _tab in range(3))
    first.save(description="Otra")
    pages = [second.save(description="Otra más", password=SECRET), first.save(url="nada", password=SECRET)]
    assert ["Type it again" in page for page in pages] == [True, True]
    call("delete", f"connections/{connection.pk}/")
    pages.append(owner.post(third.path, third.values | {"description": "Tarde", "password": SECRET}).text)
    assert ("Tarde" in pages[-1], any("t0ken" in page for page in pages)) == (True, False)


def test_a_tool_with_no_identity_is_marked(connect, owner):
    cancel = {
        "name": "cancel",
        "method": "DELETE",
        "path": "/{n}",
        "parameters": {"n": {}},
        "only_among": {"n": "mine.id"},
    }
    connection = connect(PARCEL, {"name": "prices"}, {"name": "mine", "fixed": {"c": "{client.external_id}"}}, cancel)
    pages = [owner.get(f"/admin/connections/connectiontool/{tool.pk}/change/").text for tool in connection.tools.all()]
    assert ["anybody who asks" in page for page in pages] == [False, True, False, False]
    assert ANYBODY in pages[1]


def test_try_it_shows_all_three_and_lets_the_owner_choose_the_fields(connect, owner, system, rosa):
    tool = connect(PARCEL | {"fields": ["eta"]}).tools.get()
    system.will(Response({"status": "<b>en camino</b>", "driver": {"phone": "555"}}))
    post = try_it(owner, rosa, code="A1")
    page = post()
    assert f"GET {system.url}/customers/%2B5491155550101/parcels/A1" in page.text
    assert ("&lt;b&gt;en camino" in page.text, "t0ken" in page.text) == (True, False)
    shown = [name for name, _example, _is_seen in page.context["fields"]]
    owner.post(f"/admin/connections/connectiontool/{tool.pk}/fields/", {"shown": shown, "field": ["status"]})
    assert (shown, ConnectionTool.objects.get().fields) == (["status", "driver.phone"], ["status", "eta"])
    assert post().context["trial"].for_the_model["answer"] == {"status": "<b>en camino</b>"}


def test_try_it_sends_a_write_only_when_told_to_and_once(connect, owner, system, rosa):
    connect(BOOK)
    post = try_it(owner, rosa, start="lunes")
    assert ("¿Reservo el turno de lunes?" in post().text, system.requests) == (True, [])
    assert ["already sent" in post(send="").text for _click in range(2)] == [False, True]
    assert len(system.requests) == 1


def test_try_it_names_a_fault_and_a_missing_identity(connect, owner, system, rosa):
    connect(PARCEL)
    system.will(Response({"error": "Token expired"}, 401))
    page = try_it(owner, rosa, code="A1")().text
    assert ("It failed: HTTP 401" in page, "Token expired" in page) == (True, True)
    assert "has no {client.phone}" in try_it(owner, Client.objects.create(name="Inés"), code="A1")().text


def test_mostradors_own_document_is_imported_whole(connect, owner, call, system, use):
    connection = connect()
    document = call("get", "schema/").content
    system.will(Response(document), Response({"count": 0}))
    page = owner.post(f"/admin/connections/connection/{connection.pk}/offered/", {"url": f"{system.url}/schema/"})
    offers = [offer for offer, _is_added, _signed in page.context["rows"]]
    assert len(offers) > 70
    assert [offer.label for offer in offers if offer.problem] == ["PUT /api/v1/charges/{id}/pdf/"]

    tick(owner, connection, "GET /api/v1/charges/", "POST /api/v1/orders/", document=document)
    for tool in connection.tools.all():
        form = change(owner, tool)
        row = row_of(form, "address")
        form.save(enabled="on", **{f"{row}source": "fixed", f"{row}fixed_value": "whatsapp:{client.phone}"})
        assert form.was_saved
    assert use("charges_list")["answer"] == {"count": 0}
    assert (system.requests[-1].path, list(system.requests[-1].query)) == ("/api/v1/charges/", ["address"])
    assert use("orders_create", client=1, delivery="pickup", items=[{"quantity": 1}])["error_type"] == "bad_arguments"


def test_the_secret_goes_with_a_document_only_to_the_connections_own_server(connect, owner, system):
    path, elsewhere = f"/admin/connections/connection/{connect().pk}/offered/", Sink()
    pages = [owner.post(path, {"url": server.url}).text for server in (system, elsewhere)]
    assert [server.requests[0].headers["Authorization"] for server in (system, elsewhere)] == [SECRET, None]
    assert "not an OpenAPI document" in pages[0]


def test_a_restore_ends_open_questions_and_names_a_secret_to_enter_again(connect, use, settings):
    connect(BOOK)
    use("book_slot", start="lunes")
    Marker.put(after_restore.UNSETTLED)
    settings.SECRET_KEY = "that of another machine"
    assert "need their secret again, in Agent › Connections: diary" in "\n".join(after_restore.finish())
    assert Action.objects.get().status == "lapsed"


@pytest.mark.parametrize("url", ["https://a..b", "https://a\x7fb", f"https://{'a' * 70}.test"])
def test_an_address_that_no_client_could_call_is_refused_where_it_is_typed(connect, owner, call, url):
    page = owner.post(f"/admin/connections/connection/{connect().pk}/offered/", {"url": url})
    assert "Write the whole address" in page.text
    assert "Write the whole address" in call("post", "connections/", {"name": "other", "url": url}).text


def test_deleting_in_admin_takes_its_guide_and_its_incident(connect, owner, use, system):
    connection = connect(PARCEL, BOOK)
    system.will(Response({}, 500))
    use("parcel_status", code="A1")
    use("book_slot", start="lunes")
    for model, pk in (("connectiontool", connection.tools.last().pk), ("connection", connection.pk)):
        page = owner.post(f"/admin/connections/{model}/{pk}/delete/", {"post": "yes"}, follow=True)
        assert "deleted successfully" in page.text
    assert ("is failing" in page.text, "diary" in guides.active()) == (False, False)

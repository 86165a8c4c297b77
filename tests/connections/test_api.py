import pytest
from model_bakery import baker

from connections.models import Connection, ConnectionTool
from conversations.models import Scenario
from conversations.simulation import playing
from skills_app.models import Guide
from tests.fakes.claude import calls, says
from tests.outside_system import BOOK, PARCEL, SECRET

TEXT = {"type": "string"}


def test_what_it_gives_can_be_sent_back_and_never_has_the_secret(connect, call):
    listing = {"name": "mine", "path": "/mine", "fixed": {"who": {"id": "{client.external_id}"}}, "fields": ["id"]}
    more = {"parameters": {"start": TEXT, "a": TEXT, "b": TEXT}, "optional": ["a"], "unused": ["b"], "in_query": ["a"]}
    connection = connect(PARCEL, BOOK | more | {"only_among": {"start": "mine.id"}}, listing)
    path = f"connections/{connection.pk}/"
    given = call("get", path).json()
    assert {name: given["tools"][1][name] for name in BOOK | more} == BOOK | more
    assert call("put", path, given).json() == given
    assert ("t0ken" in str(given) + connection.encrypted_secret, given["has_authorization"]) == (False, True)
    assert (Connection.objects.get().secret(), connection.guide.versions.count()) == (SECRET, 1)


def test_only_owners_may_use_it(connect, api, member, signed_in):
    connection = connect(PARCEL)
    tool = f"/admin/connections/connectiontool/{connection.tools.get().pk}"
    page = f"/admin/connections/connection/{connection.pk}"
    for group in ("Agents", "Editors"):
        call, browser = api(group), signed_in(member(group))
        responses = [call("get", "connections/"), call("post", "connections/", {"name": "x"})]
        responses += [browser.get(path) for path in (f"{page}/change/", f"{page}/offered/", f"{tool}/change/")]
        responses += [browser.post(f"{tool}/{action}/") for action in ("try", "fields", "accept")]
        assert {response.status_code for response in responses} == {403}


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        ({"url": "http://example.com"}, "Use https"),
        ({"url": "https://ana:pw@example.com"}, "user and password"),
        ({"url": "https://example.com/?key=1"}, "what follows ?"),
        ({"name": "Mi agenda"}, "lowercase"),
        ({"name": "orders"}, "already a skill"),
        ({"authorization": "a\r\nX-Other: b"}, "one line"),
        ({"secret_header": "X: y"}, "secret_header"),
        ({"tools": [PARCEL, PARCEL]}, "same name"),
        ({"tools": [{"path": "/"}]}, "required"),
        ({"tools": [PARCEL | {"name": "create_ticket"}]}, "already has a tool"),
        ({"tools": [PARCEL | {"name": "a b"}]}, "Use letters"),
        ({"tools": [PARCEL | {"confrim": "x"}]}, "no such field"),
        ({"tools": [PARCEL | {"path": "@example.com/{code}"}]}, "begins with /"),
        ({"tools": [PARCEL | {"path": "/a/../{code}"}]}, "begins with /"),
        ({"tools": [PARCEL | {"path": "/{client.name}"}]}, "{client.name} cannot be filled"),
        ({"tools": [PARCEL | {"optional": ["code"]}]}, "{code} cannot be filled"),
        ({"tools": [PARCEL | {"optional": ["cod"]}]}, "not among its parameters: cod"),
        ({"tools": [BOOK | {"fixed": {"a": ["{client.email}"]}}]}, "{client.email} cannot be filled"),
        ({"tools": [BOOK | {"confirm": "¿{phone}?"}]}, "{phone} cannot be filled"),
        ({"tools": [BOOK | {"parameters": {"start": TEXT, "Phone": TEXT}}]}, "Two parameters"),
        ({"tools": [PARCEL | {"parameters": {"code": TEXT, "client.phone": TEXT}}]}, "cannot give a parameter"),
        ({"tools": [PARCEL | {"parameters": {"code": TEXT, "día": TEXT}}]}, "cannot give a parameter"),
        ({"tools": [PARCEL | {"parameters": {"code": {"type": "text"}}}]}, "schema is not valid"),
        ({"tools": [PARCEL | {"parameters": {"code": {"items": {"$ref": "#/a"}}}}]}, "no $ref"),
        ({"tools": [PARCEL, BOOK | {"only_among": {"start": "parcel_status.id"}}]}, "needs no parameter"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_stored(call, mistake, named):
    response = call("post", "connections/", {"name": "diary", "url": "https://example.com"} | mistake)
    assert (response.status_code, named in response.text) == (400, True), response.text
    assert (Connection.objects.exists(), Guide.objects.filter(name="diary").exists()) == (False, False)


def test_two_connections_cannot_have_a_tool_of_one_name(connect, call):
    connect(PARCEL)
    response = call("post", "connections/", {"name": "other", "url": "https://example.com", "tools": [PARCEL]})
    assert "already has a tool" in response.text


def test_the_secret_does_not_follow_the_address_to_another_host(connect, call):
    path = f"connections/{connect().pk}/"
    assert "give the secret again" in call("patch", path, {"url": "https://example.com"}).text
    assert call("patch", path, {"url": "https://example.com", "authorization": ""}).json()["has_authorization"] is False


def test_its_guide_has_versions_and_goes_with_it(connect, call, owner):
    connection = connect(PARCEL, guide="Uno.")
    page = f"/admin/skills_app/guide/{connection.guide_id}"
    owner.post(f"{page}/change/", {"text": "---\nname: diary\ndescription: x\n---\nBorrador.", "do": "save"})
    path = f"connections/{connection.pk}/"
    assert call("patch", path, {"name": "agenda", "guide": "Dos."}).json()["guide"] == "Dos."
    owner.post(f"{page}/change/", {"do": "publish"})
    assert (call("get", path).json()["guide"], connection.guide.versions.count()) == ("Borrador.", 3)
    assert "must be agenda" in owner.post(f"{page}/change/", {"text": "---\nname: otra\ndescription: x\n---\nx"}).text
    assert owner.post(f"{page}/delete/", {"post": "yes"}).status_code == 403
    assert call("delete", path).status_code == 204
    assert (Guide.objects.filter(name="agenda").exists(), ConnectionTool.objects.exists()) == (False, False)


def test_a_scenario_can_expect_its_tool_and_sends_no_write(connect, claude, system):
    connect(BOOK)
    scenario = baker.make(
        Scenario, messages="Un turno\ntap: Sí, confirmo", tools_called="book_slot", text_present="Bien"
    )
    scenario.full_clean()
    claude.will(calls("book_slot", start="lunes"), says("Bien."))
    assert (playing.play(scenario, drafts=False).misses, system.requests) == ([], [])


def test_the_schema_describes_it(call):
    schemas = call("get", "schema/?format=json").json()["components"]["schemas"]
    assert ("authorization" in schemas["Connection"]["properties"], "fields" in schemas["Tool"]["properties"]) == (
        False,
        True,
    )

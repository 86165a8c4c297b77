import gzip
import json
import threading
from urllib.parse import unquote

import pytest

from connections.calls import answers, transport
from conversations.models import Client, Turn
from conversations.monitoring import incidents
from skills_app import breakers
from tests.fakes.claude import calls, says
from tests.fakes.http import Response, Sink
from tests.outside_system import PARCEL, SECRET, drop

SEARCH = {"name": "find_things", "path": "/things", "parameters": {"q": {"type": "string"}}}
MINE = {"name": "my_things", "path": "/things", "fixed": {"customer": "{client.external_id}"}}


def offered(claude):
    return {tool["name"]: tool for tool in claude.last.body["tools"]}


def test_it_asks_for_the_sender_with_the_secret(connect, use, system, customer):
    connect(PARCEL)
    system.will(Response({"status": "en camino"}))
    assert use("parcel_status", code="A 1?x=#ñ")["answer"] == {"status": "en camino"}
    (request,) = system.requests
    phone = customer.address.removeprefix("whatsapp:")
    assert (unquote(request.path), request.query) == (f"/customers/{phone}/parcels/A 1?x=#ñ", {})
    assert request.headers["Authorization"] == SECRET


@pytest.mark.parametrize("code", ["..", ".", "", " ", "../../otro", "a/b", "a\\b", "%2e%2e", "a%2Fb", "a\r\nX: y"])
def test_an_argument_cannot_leave_its_piece_of_the_path(connect, use, system, code):
    connect(PARCEL)
    assert (use("parcel_status", code=code)["error_type"], system.requests) == ("bad_arguments", [])


def test_an_argument_adds_no_parameter_and_is_not_filled_in(connect, use, system):
    connect(SEARCH | {"fixed": {"shop": 3, "open": True}})
    use("find_things", q="{client.phone}&shop=4")
    assert system.requests[0].query == {"q": "{client.phone}&shop=4", "shop": "3", "open": "true"}


def test_the_model_neither_sees_nor_sets_a_fixed_value(connect, use, system, claude, customer):
    connect(MINE | {"parameters": {"customer": {"type": "integer"}}, "method": "POST", "writes": False})
    customer.ask("Hola")
    Client.objects.update(external_id="41")
    assert use("my_things", customer=7)["error_type"] == "bad_arguments"
    assert offered(claude)["my_things"]["input_schema"]["properties"] == {}
    use("my_things")
    assert [request.json for request in system.requests] == [{"customer": 41}]


def test_a_client_with_no_such_value_is_not_asked_about(connect, use, system):
    connect(MINE)
    result = use("my_things")
    assert (result["error_type"], "external_id" in result["message"], system.requests) == ("not_allowed", True, [])


def test_an_edit_applies_to_the_next_message(connect, use, system, call, claude):
    path = f"connections/{connect(SEARCH).pk}/"
    use("find_things", q="a")
    call("patch", path, {"tools": [SEARCH | {"path": "/v2/things"}], "secret_header": "X-API-Key"})
    use("find_things", q="a")
    assert [(one.path, one.headers["X-API-Key"]) for one in system.requests] == [
        ("/things", None),
        ("/v2/things", SECRET),
    ]
    for change in ({"enabled": False}, {"enabled": True, "tools": [SEARCH | {"enabled": False}]}):
        call("patch", path, change)
        assert (use("find_things", q="a")["error_type"], "find_things" in offered(claude)) == ("unknown_tool", False)


def test_its_description_and_guide_reach_the_model(connect, use, claude):
    connect(PARCEL, description="Envíos: dónde está un paquete.", guide="Pide el código primero.")
    assert use("load_skill_guide", skill="diary") == {"guide": "Pide el código primero."}
    assert "- diary: Envíos: dónde está un paquete." in claude.last.static


@pytest.mark.parametrize(("status", "error_type"), [(404, "not_found"), (422, "bad_arguments"), (403, "not_allowed")])
def test_a_refusal_gives_the_reason_alone_and_is_no_incident(connect, use, system, status, error_type):
    connect(SEARCH)
    system.will(Response({"message": "Ese día cerramos", "held_by": "Marta"}, status))
    result = use("find_things", q="a")
    assert (result["error_type"], result["reason"]) == (error_type, '{"message": "Ese día cerramos"}')
    assert incidents.ongoing() == []


@pytest.mark.parametrize("response", [Response({"trace": "db"}, 401), Response({"trace": "db"}, 503), drop])
def test_a_fault_is_one_incident_until_it_works_again(connect, use, system, alerts, owner, client, response):
    connect(SEARCH)
    system.will(response, response, Response({}))
    results = [use("find_things", q="a") for _ in range(2)]
    assert [(result["error_type"], "db" in str(result)) for result in results] == [("tool_failure", False)] * 2
    assert len(alerts.requests) == 1
    assert "The connection diary is failing" in owner.get("/admin/").text
    assert client.get("/health").json()["down"] == ["connection"]
    use("find_things", q="a")
    assert incidents.ongoing() == []


def test_five_faults_open_its_breaker(connect, use, system):
    connect(SEARCH)
    system.will(Response({}, 500))
    assert [use("find_things", q="a")["error_type"] for _ in range(6)][-2:] == ["tool_failure", "circuit_open"]
    assert (len(system.requests), breakers.open_names()) == (5, ["find_things"])


def test_a_slow_answer_is_given_up_on(connect, use, system, monkeypatch):
    connect(SEARCH)
    monkeypatch.setattr(transport, "SECONDS", 0.5)
    ended = threading.Event()
    system.will(lambda _request: ended.wait(60) and Response({}))
    assert use("find_things", q="a")["error_type"] == "tool_failure"
    ended.set()
    assert "0.5" in incidents.ongoing()[0].cause


def test_a_redirect_is_followed_only_on_the_same_server(connect, use, system):
    connect(SEARCH)
    elsewhere = Sink()
    system.will(
        Response(b"", 302, {"Location": "/things/"}), Response([1]), Response(b"", 307, {"Location": elsewhere.url})
    )
    assert use("find_things", q="a")["answer"] == [1]
    assert (use("find_things", q="a")["error_type"], elsewhere.requests) == ("tool_failure", [])


@pytest.mark.parametrize("compressed", [False, True])
def test_an_answer_past_the_limit_is_not_read(connect, use, system, compressed):
    connect(SEARCH)
    content = json.dumps(["x" * 100] * 20_000).encode()
    system.will(
        Response(gzip.compress(content), 200, {"Content-Encoding": "gzip"}) if compressed else Response(content)
    )
    assert "too large" in use("find_things", q="a")["message"]


def test_a_long_answer_is_cut_between_items_and_says_so(connect, system, claude, customer):
    connect(SEARCH)
    rows = [{"id": number, "price": 123456} for number in range(3000)]
    system.will(Response({"rows": rows, "total": 3000}))
    claude.will(calls("find_things", q="a"), says("Bien."))
    customer.ask("Una consulta")
    given = claude.result["answer"]
    assert (given["rows"], given["total"], "cut" in claude.result) == (rows[: len(given["rows"])], 3000, True)
    assert answers.LONGEST_FOR_THE_MODEL / 2 < len(json.dumps(given)) <= answers.LONGEST_FOR_THE_MODEL


def test_the_model_sees_only_the_chosen_fields(connect, use, system):
    connect(SEARCH | {"fields": ["rows.id", "rows.owner.name"]})
    rows = [{"id": 1, "cost": 9, "owner": {"name": "Rosa", "phone": "1"}}, {"id": 2, "owner": "Inés, tel. 2"}]
    system.will(Response({"rows": rows, "next": "x"}), Response(b"<html>Rosa</html>"))
    assert use("find_things", q="a")["answer"] == {
        "rows": [{"id": 1, "owner": {"name": "Rosa"}}, {"id": 2, "owner": None}]
    }
    assert use("find_things", q="a")["answer"] is None


@pytest.mark.parametrize(
    ("content", "content_type", "given"),
    [
        ("Mañana".encode("latin-1"), "text/plain; charset=iso-8859-1", "Mañana"),
        (b'\xef\xbb\xbf{"a": 1}', "application/json", {"a": 1}),
        (b'{"a": NaN, "b": 1e999, "c": "x\\u0000"}', "application/json", {"a": "NaN", "b": "1e999", "c": "x"}),
        (b"[" * 3000, "application/json", "[" * 3000),
    ],
)
def test_an_odd_answer_is_still_given_and_stored(connect, use, system, content, content_type, given):
    connect(SEARCH)
    system.will(Response(content, 200, {"Content-Type": content_type}))
    assert use("find_things", q="a")["answer"] == given


@pytest.mark.parametrize("status", [200, 400])
def test_a_secret_that_the_system_repeats_goes_no_further(connect, use, system, claude, status):
    connect(SEARCH)
    token = SECRET.split()[1]
    system.will(Response(json.dumps({"message": f"You sent {token}"}).replace("/", "\\/").encode(), status))
    assert "You sent [secret]" in str(use("find_things", q="a"))
    assert "t0ken" not in claude.last.everything + str(list(Turn.objects.values()))


def test_a_secret_from_another_server_is_an_incident_and_nothing_is_sent(connect, use, system, settings):
    connect(SEARCH)
    settings.SECRET_KEY = "that of another machine"
    assert (use("find_things", q="a")["error_type"], system.requests) == ("tool_failure", [])
    assert len(incidents.ongoing()) == 1


def test_its_figures_may_be_said_now_and_later_and_no_others(connect, system, claude, customer):
    connect(PARCEL)
    system.will(Response({"to_pay": 7315.5, "freight": "1200", "discount": 15, "note": "Frágil"}))
    true = "Faltan $ 7.315,50, con envío de $ 1.200 y 15% de descuento."
    claude.will(calls("parcel_status", code="A1"), says(true))
    assert customer.ask("¿Cuánto debo?") == true
    assert customer.ask("¿Me lo repites?") == true
    assert "Frágil" in claude.checks[-1].facts
    claude.will(says("Faltan $ 7.351,50."))
    assert "7.351" not in customer.ask("¿Seguro?")


def test_a_figure_that_the_model_sent_does_not_become_true_by_coming_back(connect, system, claude, customer):
    connect(SEARCH)
    system.will(lambda request: Response({"searched": request.query["q"]}))
    claude.will(calls("find_things", q="corte a $ 4.500"), says("El corte sale $ 4.500."))
    assert "4.500" not in customer.ask("¿Cuánto sale?")


def test_only_among_is_not_escaped_by_giving_nothing(connect, use, system, call):
    mine = {"name": "mine", "path": "/{client.phone}", "enabled": False}
    tool = SEARCH | {"parameters": {"ids": {"type": "array"}}, "only_among": {"ids": "mine.id"}}
    path = f"connections/{connect(mine, tool).pk}/"
    system.will(Response([{"id": 1}, {"id": 2}]))
    assert [use("find_things", ids=ids).get("error_type") for ids in ([], [1, 3], ["2"])] == ["not_found"] * 2 + [None]
    marks = [
        call("patch", path, {"tools": [mine, tool | more]}).json()["tools"][1] for more in ({}, {"optional": ["ids"]})
    ]
    assert [one["for_one_client"] for one in marks] == [True, False]

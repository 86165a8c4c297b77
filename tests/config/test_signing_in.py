import io
import re

import pytest
import time_machine
from django.contrib.auth.models import Group, User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone
from django_otp.oath import totp
from django_otp.plugins.otp_static.models import StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice
from rest_framework.authtoken.models import Token

from common import audit
from config.access import two_step
from conversations.models import Business
from tests.customers import later
from tests.forms import change

pytestmark = pytest.mark.usefixtures("shop")
PASSWORD = "correct horse 9"
NO_OWNER_LEFT = "nobody would be left"


def sign_in(client, password=PASSWORD):
    return client.post("/admin/login/", {"username": "agents", "password": password}).status_code


@pytest.fixture
def locked_out(agent, client):
    for _ in range(5):
        sign_in(client, "guess")
    assert sign_in(client) == 429
    return agent


def test_an_owner_sees_a_lockout_and_lifts_it(locked_out, owner, client):
    assert "Locked out" in owner.get("/admin/auth/user/").text
    owner.post(f"/admin/auth/user/{locked_out.pk}/access/", {"do": "unlock"})
    assert ("Locked out" in owner.get("/admin/auth/user/").text, sign_in(client)) == (False, 302)


def test_a_new_password_lifts_it_and_another_edit_does_not(locked_out, owner, client):
    change(owner, locked_out).save(first_name="Ana")
    assert sign_in(client) == 429
    new = {"password1": "otra clave 77", "password2": "otra clave 77"}
    owner.post(f"/admin/auth/user/{locked_out.pk}/password/", new)
    assert sign_in(client, "otra clave 77") == 302


def test_retrying_does_not_prolong_it(locked_out, client):
    with later(minutes=14):
        assert sign_in(client, "guess") == 429
    with later(minutes=16):
        assert sign_in(client) == 302


@pytest.mark.parametrize("edit", [{"groups": []}, {"is_active": None}, {"is_staff": None}])
def test_the_last_owner_cannot_remove_their_own_access(owner, member, edit):
    me = User.objects.get(username="owners")
    assert NO_OWNER_LEFT in change(owner, me).save(**edit)
    assert owner.get("/admin/auth/user/").status_code == 200
    member("Owners", "socia")
    assert NO_OWNER_LEFT not in change(owner, me).save(**edit)
    assert owner.get("/admin/auth/user/").status_code != 200


def test_nor_by_any_other_way(owner):
    me, group = User.objects.get(username="owners"), Group.objects.get(name="Owners")
    change(owner, group).save(permissions=[])
    owner.post(f"/admin/auth/group/{group.pk}/delete/", {"post": "yes"})
    owner.post(f"/admin/auth/user/{me.pk}/delete/", {"post": "yes"})
    owner.post(f"/admin/auth/user/{me.pk}/access/", {"do": "deactivate"})
    owner.post(f"/admin/auth/user/{me.pk}/password/", {"usable_password": "false", "unset-password": "1"})
    owner.post("/admin/auth/user/", {"action": "delete_selected", "_selected_action": me.pk, "post": "yes"})
    assert (owner.get("/admin/auth/user/").status_code, User.objects.get().has_usable_password()) == (200, True)


def test_a_user_who_has_acted_is_deactivated_and_one_who_has_not_is_deleted(owner, agent, member):
    idle = member("Editors")
    audit.record(agent, Business.current(), "Looked")
    pages = [owner.post(f"/admin/auth/user/{user.pk}/delete/", {"post": "yes"}) for user in (agent, idle)]
    assert ('value="deactivate"' in pages[0].text, pages[1].status_code) == (True, 302)
    owner.post(f"/admin/auth/user/{agent.pk}/access/", {"do": "deactivate"})
    assert dict(User.objects.values_list("username", "is_active")) == {"owners": True, "agents": False}


def test_the_users_list_shows_groups_in_the_readers_language(owner, agent):
    assert "Agentes" in owner.get("/admin/auth/user/", headers={"Accept-Language": "es"}).text


def app_code():
    return f"{totp(TOTPDevice.objects.latest('pk').bin_key):06}"


@pytest.fixture
def recovery_codes(agent, signed_in):
    browser = signed_in(agent)
    with later(minutes=-2):
        return enrol(browser)


def enrol(browser):
    browser.post("/admin/two-step/", {"password": PASSWORD})
    page = browser.post("/admin/two-step/", {"code": app_code()}, follow=True).text
    browser.post("/admin/two-step/", {"done": "1"})
    return re.findall(r"<li>(\w{8})</li>", page)


def passes(code):
    """Whether the password and that code open the inbox."""
    browser = Client()
    sign_in(browser)
    assert browser.get("/admin/inbox/").url.startswith("/admin/two-step/code/")
    browser.post("/admin/two-step/code/", {"code": code})
    return browser.get("/admin/inbox/").status_code == 200


def test_each_code_signs_in_once(recovery_codes):
    with time_machine.travel(timezone.now(), tick=False):
        assert [passes(app_code()), passes(app_code())] == [True, False]
    assert [passes(recovery_codes[0].upper()), passes(recovery_codes[0])] == [True, False]
    assert len(recovery_codes) == 10


def test_guessing_is_slowed_down(recovery_codes):
    with time_machine.travel(timezone.now(), tick=False):
        assert [passes("000000"), passes(app_code())] == [False, False]
    with later(seconds=5):
        assert passes(app_code())


def test_the_password_alone_cannot_switch_it_off_or_change_the_password(recovery_codes, agent, client):
    sign_in(client)
    for path in ("/admin/two-step/", "/admin/password_change/"):
        assert client.post(path, {"off": "1", "code": "x"}).url.startswith("/admin/two-step/code/")
    assert two_step.is_on(agent)


def test_when_it_is_required_nothing_opens_until_it_is_set_up_and_it_stays_on(agent, business, signed_in):
    business(require_two_step=True)
    browser = signed_in(agent)
    assert "This business requires it" in browser.get("/admin/inbox/", follow=True).text
    enrol(browser)
    with later(minutes=1):
        browser.post("/admin/two-step/", {"code": app_code(), "off": "1"})
    assert (browser.get("/admin/inbox/").status_code, two_step.is_on(agent)) == (200, True)


@pytest.mark.parametrize("who", ["an owner", "the operator"])
def test_it_can_be_removed_for_somebody_who_lost_their_phone(recovery_codes, agent, owner, signed_in, who):
    lost_phone = Client()
    sign_in(lost_phone)
    lost_phone.post("/admin/two-step/code/", {"code": app_code()})
    if who == "an owner":
        owner.post(f"/admin/auth/user/{agent.pk}/access/", {"do": "reset_two_step"})
    else:
        call_command("reset_two_step", "agents", stdout=io.StringIO())
    assert signed_in(agent).get("/admin/inbox/").status_code == 200
    assert lost_phone.get("/admin/inbox/").url.startswith("/admin/login/")


def test_no_phone_is_set_up_without_the_password(agent, signed_in):
    browser = signed_in(agent)
    pages = [browser.get("/admin/two-step/"), browser.post("/admin/two-step/", {"password": "guess"})]
    assert (['id="key"' in page.text for page in pages], TOTPDevice.objects.exists()) == ([False, False], False)
    browser.post("/admin/two-step/", {"password": PASSWORD})
    signed_in(agent).post("/admin/two-step/", {"code": app_code()})
    assert not two_step.is_on(agent)


def test_after_the_last_recovery_code_a_new_phone_takes_the_place_of_the_old(recovery_codes, client):
    old_code = app_code()
    StaticToken.objects.exclude(token=recovery_codes[0]).delete()
    sign_in(client)
    client.post("/admin/two-step/code/", {"code": recovery_codes[0]})
    assert (len(enrol(client)), TOTPDevice.objects.count(), passes(old_code)) == (10, 1, False)
    assert "<li>" not in client.get("/admin/two-step/").text


def test_a_right_code_in_the_pause_is_not_called_wrong(recovery_codes, client):
    sign_in(client)
    with time_machine.travel(timezone.now(), tick=False):
        client.post("/admin/two-step/code/", {"code": "000000"})
        assert (
            "no se comprobó. Prueba de nuevo en 1 s" in client.post("/admin/two-step/code/", {"code": app_code()}).text
        )


def test_a_leaver_who_comes_back_has_no_session_or_key_from_before(agent, owner, signed_in):
    phone = signed_in(agent)
    Token.objects.create(user=agent)
    owner.post(f"/admin/auth/user/{agent.pk}/access/", {"do": "deactivate"})
    change(owner, agent).save(is_active="on")
    assert (phone.get("/admin/inbox/").status_code, Token.objects.exists()) == (302, False)
    assert (owner.get("/admin/inbox/").status_code, signed_in(agent).get("/admin/inbox/").status_code) == (200, 200)


def test_the_sign_in_and_lockout_pages_say_what_to_do_about_a_forgotten_password(locked_out, client):
    pages = [client.get("/admin/login/"), client.post("/admin/login/", {"username": "agents", "password": "guess"})]
    assert ["mostrador changepassword" in page.text for page in pages] == [True, True]


def test_an_api_key_is_shown_once_logged_by_its_ending_and_cannot_be_moved(owner, agent, member):
    keys = "/admin/authtoken/tokenproxy/"
    made = owner.post(f"{keys}add/", {"user": agent.pk}).text
    key = Token.objects.get().key
    moved = owner.post(f"{keys}{agent.pk}/change/", {"user": member("Editors").pk})
    assert (key in made, moved.status_code, Token.objects.get().user) == (True, 403, agent)
    paths = [keys, "/admin/", *(f"{keys}{agent.pk}/{page}/" for page in ("change", "delete", "history"))]
    pages = [owner.get(path) for path in paths] + [owner.post(paths[3], {"post": "yes"}, follow=True)]
    pages.append(owner.get("/admin/admin/logentry/"))
    assert [(page.status_code, key in page.text) for page in pages] == [(200, False)] * 7
    assert (f"…{key[-4:]}" in pages[-1].text, Token.objects.exists()) == (True, False)


def test_a_panel_gets_a_401_and_never_the_sign_in_form(recovery_codes, client):
    for _step in ("the password", "the code"):
        assert client.get("/admin/inbox/poll/", headers={"HX-Request": "true"}).status_code == 401
        sign_in(client)


def test_errors_are_pages_with_a_way_back(agent, signed_in, monkeypatch):
    browser = signed_in(agent)
    browser.raise_request_exception = False
    spanish = {"Accept-Language": "es", "Accept": "text/html"}
    pages = [browser.get(path, headers=spanish) for path in ("/admin/auth/user/", "/admin/nada/", "/nada")]
    pages.append(browser.post("/admin/inbox/", headers=spanish, CONTENT_LENGTH=str(10**9)))
    pages.append(Client(enforce_csrf_checks=True).post("/admin/login/", headers=spanish))
    monkeypatch.setattr(Business, "current", None)
    pages.append(browser.get("/admin/inbox/", headers=spanish))
    assert [page.status_code for page in pages] == [403, 404, 404, 413, 403, 500]
    assert [">Ir al inicio</a>" in page.text for page in pages] == [True] * 6

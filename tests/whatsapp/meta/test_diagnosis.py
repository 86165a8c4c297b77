import pytest
from django.core import checks

from common.diagnosis import run_check
from conversations import channels
from tests.fakes import meta as fake

NO_CARD = {"can_send_message": "BLOCKED", "entities": [{"errors": [{"error_code": 141006}]}]}
BANNED = {"can_send_message": "BLOCKED", "entities": [{"errors": [{"error_code": 1, "error_description": "Banned."}]}]}


@pytest.fixture(autouse=True)
def all_is_well(meta):
    meta.is_subscribed, meta.callback_url = True, "http://testserver/webhook/meta"


def findings(verdict):
    found = {name: run_check(check) for name, check in channels.live().account_checks().items()}
    return {name: text for name, (given, text) in found.items() if given == verdict}


def test_an_account_that_is_well_set_up_leaves_only_what_meta_does_not_tell():
    assert findings("FAIL") == {}
    assert list(findings("note")) == ["App mode"]


@pytest.mark.parametrize(
    ("fault", "check", "words"),
    [
        ({"is_subscribed": False}, "Subscribed", "not subscribed to the account"),
        ({"fields": ["user_preferences"]}, "Webhook", "the field messages"),
        ({"callback_url": None}, "Webhook", "no webhook"),
        ({"callback_url": "https://old.example/hook"}, "Webhook", "Meta calls https://old.example/hook"),
        ({"token_expires_at": 1_800_000_000}, "Token", "temporary, and expires at 2027-01-15"),
        ({"health": NO_CARD}, "Account", "no working payment method"),
        ({"health": BANNED}, "Account", "Banned."),
    ],
)
def test_each_common_cause_is_named(meta, fault, check, words):
    vars(meta).update(fault)
    failed = findings("FAIL")
    assert list(failed) == [check]
    assert words in failed[check]


def test_a_wrong_token_gives_metas_reason_without_the_token(settings):
    settings.META_ACCESS_TOKEN = "a-wrong-token"
    settings.SECRETS = ["a-wrong-token"]
    assert findings("FAIL")["Meta"].endswith("Meta: Malformed access token [secret] (190)")


def test_a_check_that_meta_refuses_is_a_note_and_not_a_pass(meta):
    meta.answers_all = fake.error(100)
    assert findings("ok") == {}


def test_two_providers_at_once_are_an_error(settings, twilio):
    for name, value in twilio.environment.items():
        setattr(settings, name, value)
    assert "conversations.E002" in [problem.id for problem in checks.run_checks()]

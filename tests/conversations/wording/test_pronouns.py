import re

import pytest

from conversations import phrases
from conversations.models import Business, FixedReply
from conversations.templating import ready, rules
from tests.fakes.claude import says
from tests.forms import change

# Words that only somebody who says "tú" writes, and those that "tú" and "vos" share.
ONLY_TU = (
    "tienes puedes quieres necesitas buscas prefieres confirmas pagas llevas escribes cuentas dime cuéntame escríbeme "
    "envíanos avísanos elige escribe responde transfiere envía toca disculpa"
)
FAMILIAR = "tu tus te tuyo vas escribas necesites quieras hiciste pagaste elegiste enviaste buscabas venderte darte"
NEVER_SAID = {"vos": set(ONLY_TU.split()), "usted": set(f"{ONLY_TU} {FAMILIAR}".split())}


@pytest.mark.parametrize("pronoun", NEVER_SAID)
def test_no_fixed_reply_or_ready_template_slips_into_another_pronoun(shop, business, pronoun):
    business(pronoun=pronoun)
    templates = [template for template in ready.unsaved() if template.language == "es"]
    texts = [phrases.default(key, "es", pronoun=pronoun) for key in phrases.catalogue()]
    texts += [template.body for template in templates]
    assert [text for text in texts if NEVER_SAID[pronoun] & set(re.findall(r"\w+", text.lower()))] == []
    assert [problem for template in templates for problem in rules.problems(template)] == []


def test_every_form_of_a_phrase_has_the_same_placeholders():
    for key, texts in phrases.catalogue().items():
        assert len({frozenset(phrases.placeholders(text)) for text in texts.values()}) == 1, key


@pytest.mark.parametrize(
    ("locale", "chosen", "question"),
    [
        ("es_AR", "", "¿Confirmás el pedido?"),
        ("es_CO", "", "¿Confirma el pedido?"),
        ("es_MX", "", "¿Confirmas el pedido?"),
        ("es_AR", "usted", "¿Confirma el pedido?"),
    ],
)
def test_the_region_decides_unless_the_owner_has(buyer, business, locale, chosen, question):
    business(locale=locale, pronoun=chosen)
    assert buyer.quote({"PAN": 1}).text.endswith(question)


def test_the_model_is_told_the_same(shop, business, customer, claude):
    business(pronoun="usted")
    claude.will(says("Sí, señora."))
    customer.ask("¿Hacen envíos?")
    assert 'address them as "usted"' in claude.seen[-1].everything


def test_other_languages_have_no_pronoun(shop, business):
    business(pronoun="vos")
    assert Business.current().speaking("en").say("pick_one") == "Pick an option:"


def test_the_owner_is_told_that_reworded_replies_stay(shop, owner):
    FixedReply.objects.create(key="thanks", text="¡Gracias a ti!")
    page = change(owner, Business.current()).save(pronoun="usted")
    assert "keep their own words" in page
    assert Business.current().say("thanks") == "¡Gracias a ti!"

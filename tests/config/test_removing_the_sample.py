import pytest
from django.forms import model_to_dict
from model_bakery import baker

from commerce import exporting
from commerce.importing import running
from commerce.models import Product, Promotion, PromotionItem
from config.backoffice import checklist
from conversations.models import Business, ClientCategory, Conversation, Job, Scenario
from conversations.simulation import scenarios
from knowledge.models import Document, SynonymGroup
from tests.forms import change

pytestmark = pytest.mark.usefixtures("shop", "demo")
PAGE = "/admin/sample/remove/"


def test_what_the_owner_made_or_edited_stays_and_no_setting_changes(owner):
    own = scenarios.from_conversation(Conversation.objects.first())
    change(owner, SynonymGroup.objects.get(words__startswith="roto")).save(words="roto, partido")
    SynonymGroup.objects.filter(words__startswith="horario").update(words="horario, abren")  # as the first release did
    owner.post("/admin/conversations/scenario/runs/")
    before = model_to_dict(Business.current())
    stays = owner.get(PAGE).text.partition('id="stays"')[2]
    assert ("roto, partido" in stays, "Yerba" in stays, Product.objects.exists()) == (True, False, True)

    owner.post(PAGE, {"everything": "1"})
    assert (list(Scenario.objects.all()), SynonymGroup.objects.count()) == ([own], 2)
    assert model_to_dict(Business.current()) == before
    assert not any(model.objects.exists() for model in (Product, Document, Job, Conversation, ClientCategory))


def test_only_the_ticked_settings_are_cleared_and_the_checklist_knows_of_the_rest(owner):
    owner.post(PAGE, {"everything": "1", "reset": ["business.saturday"]})
    assert (Business.current().saturday, Business.current().currency) == ("", "ARS")
    to_do = {step.title for step in checklist.steps() if not step.done}
    assert to_do >= {"Business profile", "Bank details"}


def test_an_unchanged_re_import_does_not_make_the_products_the_owners(owner):
    exported = exporting.products(Product.objects.all()).replace("Yerba mate suave", "Yerba liviana").encode()
    assert not running.run("products", exported, apply=True, decimal=None, progress=running.no_progress).errors
    owner.post(PAGE, {"everything": "1"})
    assert list(Product.objects.values_list("sku", flat=True)) == ["ALM-102"]


def test_a_product_in_the_owners_bundle_stays(owner):
    bundle = baker.make(Promotion, kind="bundle", price=100)
    baker.make(PromotionItem, promotion=bundle, product=Product.objects.get(sku="ALM-101"), quantity=1)
    owner.post(PAGE, {"everything": "1"})
    assert bundle.items.get().product.sku == "ALM-101"

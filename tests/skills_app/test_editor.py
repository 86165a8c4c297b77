import re

import pytest

from conversations.models import Business
from skills_app import guides, loader
from skills_app.models import Guide
from tests.forms import change

pytestmark = pytest.mark.usefixtures("shop")


def text(body, name="menus"):
    return f"---\nname: {name}\ndescription: Botones.\n---\n\n{body}\n"


@pytest.fixture
def menus():
    guides.sync_from_disk()
    return Guide.objects.get(name="menus")


@pytest.mark.parametrize(
    "button", [{"do": "save"}, {"do": "publish"}, {"do": "discard"}, {"then": "/admin/simulator/"}]
)
def test_no_button_destroys_a_draft_that_was_not_seen(owner, member, menus, button):
    form = change(owner, menus)
    guides.save_draft(menus, text=text("De Ana."), user=member("Editors"))
    page = form.save(text=text("Mío."), **button)
    assert ("De Ana." in page, "Mío." in form.values["text"][0]) == (True, True)
    assert "De Ana." in Guide.objects.get(name="menus").draft


def test_a_colleagues_draft_that_was_seen_and_replaced_stays_in_the_history(owner, member, menus):
    guides.save_draft(menus, text=text("De Ana."), user=member("Editors"))
    change(owner, menus).save(text=text("Mío."))
    assert "De Ana." in owner.get(f"/admin/skills_app/guide/{menus.pk}/history/").text


def test_switching_off_keeps_what_was_typed(owner, menus):
    change(owner, menus).save(text=text("A medio escribir."), do="off")
    menus.refresh_from_db()
    assert (menus.enabled, "A medio escribir." in menus.draft) == (False, True)


def test_only_a_skill_with_no_folder_can_be_renamed_or_deleted(owner, agent, menus):
    own = guides.create(text=text("Pasos.", "tortas"), user=agent)
    change(owner, own).save(text=text("Pasos.", "pasteles"), do="publish")
    assert {"tortas", "pasteles"} & set(guides.active()) == {"pasteles"}
    assert "already a skill called menus" in change(owner, own).save(text=text("Pasos."), do="publish")
    for guide, status in ((own, 302), (menus, 403)):
        assert owner.post(f"/admin/skills_app/guide/{guide.pk}/delete/", {"post": "yes"}).status_code == status
    assert "pasteles" not in guides.active()


def test_the_shipped_guides_follow_the_language_unless_staff_edited_them(agent, menus):
    guides.save_draft(menus, text=text("Lo nuestro."), user=agent)
    guides.publish(menus, user=agent)
    business = Business.current()
    for language, heading in (("en", "# Payments"), ("es", "# Pagos")):
        business.language = language
        business.save()
        active = guides.active()
        assert (active["payments"].body.splitlines()[0], active["menus"].body.strip()) == (heading, "Lo nuestro.")


def test_each_english_guide_names_the_same_tools_and_fields_as_the_spanish():
    for skill in loader.installed().skills.values():
        spanish, english = (set(re.findall(r"`(\w+)", one)) for one in (skill.text, skill.translations["en"]))
        assert spanish == english, skill.name

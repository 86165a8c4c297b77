import re

import pytest
from django.core import checks
from django.core.management import call_command

from conversations.models import Marker
from skills_app import guides, loader, registry
from skills_app.models import Guide
from skills_app.skillfile import InvalidSkill
from tests.fakes.claude import calls, says

pytestmark = pytest.mark.usefixtures("shop")


def guide_text(body, name="extra"):
    return f"---\nname: {name}\ndescription: Does things.\n---\n{body}\n"


def publish(name, body, user):
    guide = Guide.objects.get(name=name)
    guides.save_draft(guide, text=guide_text(body, name), user=user)
    guides.publish(guide, user=user)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("just text", "must start with a header"),
        ("---\nname: [\n---\nx", "cannot be read near line 2"),
        ("---\nname: other\ndescription: d\n---\nx", "must be extra"),
        ("---\nname: Extra_1\ndescription: d\n---\nx", "lowercase"),
        ("---\nname: extra\n---\nx", "description"),
        ("---\nname: extra\ndescription: d\nversion: 2\n---\nx", "Unknown header fields: version"),
        ("---\nname: extra\ndescription: d\nmetadata: {v: 2}\n---\nx", "metadata"),
        ("---\nname: extra\ndescription: d\n---\n", "no instructions"),
    ],
)
def test_a_malformed_skill_fails_a_check_that_names_the_file(add_skill, text, cause):
    folder = add_skill(guide=text)
    (error,) = checks.run_checks()
    assert str(folder / "SKILL.md") in error.msg
    assert cause in error.msg
    assert "ticketing" in loader.installed().skills


@pytest.mark.parametrize("code", ["import nothing_here", '@skill_tool()\ndef find_client(ctx):\n    """Taken."""'])
def test_broken_tools_name_their_file(add_skill, code):
    folder = add_skill(tools=code)
    assert str(folder / "tools.py") in checks.run_checks()[0].msg


def test_only_descriptions_are_in_the_prompt_until_the_guide_is_loaded(add_skill, claude, customer):
    add_skill()
    claude.will(calls("load_skill_guide", skill="extra"), says("Listo."))
    customer.ask("Una consulta")
    assert "- extra: Does things." in claude.seen[0].static
    assert "Secret steps" not in claude.seen[0].everything
    assert claude.result == {"guide": "Secret steps."}


def test_a_skill_whose_context_fails_leaves_the_rest_working(add_skill, customer):
    add_skill(tools="def context(ctx):\n    raise ValueError")
    assert customer.ask("Una consulta") == "Con gusto."


def test_every_shipped_guide_covers_the_errors_that_any_tool_can_give():
    for skill in loader.installed().skills.values():
        assert {"bad_arguments", "timeout", "tool_failure"} <= set(re.findall(r"\w+", skill.text)), skill.name


def test_no_tool_is_strict_so_any_number_may_be_installed(add_skill, claude, customer):
    add_skill("zzz", "\n".join(f'@skill_tool()\ndef extra_{n}(ctx):\n    """Extra."""' for n in range(10)))
    assert customer.ask("Una consulta") == "Con gusto."
    assert {"strict" in tool for tool in claude.last.body["tools"]} == {False}


def test_an_episode_keeps_its_versions_and_turns_record_them(claude, customer, other, agent):
    customer.ask("Una consulta")
    publish("ticketing", "New steps.", agent)
    for who, sees_new, label in ((customer, False, "v1"), (other, True, "v2")):
        claude.will(calls("load_skill_guide", skill="ticketing"), says("Listo."))
        who.ask("Otra consulta")
        assert (claude.result["guide"] == "New steps.") is sees_new
        assert who.conversation.turns.last().guides["ticketing"] == label


def test_rolling_back_adds_a_version_and_changes_none(agent):
    guides.sync_from_disk()
    publish("ticketing", "New steps.", agent)
    first = Guide.objects.get(name="ticketing").versions.get(number=1)
    guides.roll_back(first, user=agent)
    published = Guide.objects.get(name="ticketing").published
    assert (published.number, published.text, published.author) == (3, first.text, agent)
    with pytest.raises(ValueError, match="never changes"):
        first.save()


def test_a_changed_file_is_published_unless_staff_edited_the_guide(add_skill, agent):
    for body in ("One.", "Two."):
        add_skill(guide=guide_text(body))
        guides.sync_from_disk()
    assert guides.active()["extra"].body == "Two."
    publish("extra", "Ours.", agent)
    add_skill(guide=guide_text("Three."))
    guides.sync_from_disk()
    guide = Guide.objects.get(name="extra")
    assert (guides.active()["extra"].body, guide.disk_conflict, guide.on_disk.text) == (
        "Ours.",
        True,
        guide_text("Three."),
    )


def test_a_skill_that_is_off_has_no_tools_and_the_handoff_cannot_be_off(context):
    guides.sync_from_disk()
    guides.switch(Guide.objects.get(name="orders"), on=False)
    assert registry.dispatch("list_orders", {}, context()).result["error_type"] == "unknown_tool"
    with pytest.raises(InvalidSkill, match="cannot be switched off"):
        guides.switch(Guide.objects.get(name="human-handoff"), on=False)


def test_a_guide_only_skill_is_a_draft_until_published_and_can_be_exported(agent, tmp_path):
    guide = guides.create(text=guide_text("Be kind.", "tone"), user=agent)
    assert "tone" not in guides.active()
    assert guides.active(drafts=True)["tone"].body == "Be kind."
    guides.publish(guide, user=agent)
    call_command("export_guides", tmp_path)
    assert (tmp_path / "tone/SKILL.md").read_text() == guide_text("Be kind.", "tone")


def test_a_skill_can_answer_while_there_is_no_model(add_skill, customer, settings):
    settings.AGENT_BACKEND = "menu"
    add_skill(
        tools='''
        @skill_tool()
        def tell_the_tide(ctx):
            """Says when it is high."""
            ctx.stage(Staged("La pleamar es a las seis."))
            return {}

        def without_model(ctx):
            return Call("tell_the_tide") if "marea" in ctx.text else None
        '''
    )
    assert customer.ask("¿Cómo viene la marea?").endswith("La pleamar es a las seis.")
    assert "No encontré" in customer.ask("¿Y el viento?")


def test_a_refusal_undoes_a_tools_writes_but_keeps_what_it_staged(add_skill, context):
    add_skill(
        tools='''
        @skill_tool(writes=True)
        def refuse(ctx):
            """Refuses."""
            Marker.put("written")
            ctx.stage(Staged("Hoy no se puede."))
            raise ToolError(ErrorType.NOT_ALLOWED, "Not today.")
        '''
    )
    ctx = context()
    registry.dispatch("refuse", {}, ctx)
    assert [message.text for message in ctx.effects.staged] == ["Hoy no se puede."]
    assert Marker.time_of("written") is None


LOOK_UP = '''
from decimal import Decimal
from conversations.evidence import Amount, Discount, Event, Evidence, Happened, Sort, Subject

@skill_tool()
def look_up(ctx):
    """Reads the other system."""
    ctx.vouch("La seña es de $ 700")
    return {"status": "shipped"}

def evidence(ctx, text):
    repair = Subject(Sort.PRODUCT, "brake repair")
    return Evidence([Amount(Decimal(150), repair)], [Discount(repair, Decimal(5))], {Happened(Event.READY, 77)})
'''


def test_an_installed_skills_evidence_and_what_it_vouches_for_feed_both_steps(add_skill, claude, customer, other):
    add_skill(tools=LOOK_UP)
    reply = "Sale $ 150, con 5% menos, y la seña es de $ 700."
    claude.will(calls("look_up"), says(reply))
    assert [customer.ask("¿Y lo mío?"), customer.ask("¿Cuánto era?")] == [reply, reply]
    assert '{"status": "shipped"}' in claude.checks[0].facts
    for fact in ('"brake repair": 150', '"brake repair": 5%', "#77 that the order is ready", "La seña es de $ 700"):
        assert fact in claude.checks[1].facts
    assert other.ask("¿Y lo mío?").startswith("Disculpa")


FOLLOWS_THE_RECORDS = '''
def rooms():
    names = list(Marker.objects.filter(name__startswith="room").values_list("name", flat=True))
    return {"enum": names} if names else None

@skill_tool({"room": rooms})
def book(ctx, room=None):
    """Books."""
    return {"room": room}

def applies():
    return not Marker.time_of("closed")
'''


def test_a_parameter_that_a_function_gives_follows_the_records(add_skill, context):
    add_skill(tools=FOLLOWS_THE_RECORDS)
    assert registry.tools(context())["book"].schema["properties"] == {}
    assert registry.dispatch("book", {"room": "room 1"}, context()).error_type == "bad_arguments"
    Marker.put("room 1")
    assert registry.dispatch("book", {"room": "room 1"}, context()).result == {"room": "room 1"}


def test_a_skill_is_off_while_it_does_not_apply_and_on_if_its_hook_breaks(add_skill, context):
    add_skill(tools=FOLLOWS_THE_RECORDS)
    add_skill("broken", tools="def applies():\n    raise KeyError")
    Marker.put("closed")
    assert {"extra", "broken"} & set(guides.active()) == {"broken"}
    assert registry.dispatch("book", {}, context()).error_type == "unknown_tool"

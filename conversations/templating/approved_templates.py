"""The business's approved WhatsApp templates, which may be sent outside the 24 hours."""

import re
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from common.text import clean_line
from conversations import channels
from conversations.models import Message, Template
from conversations.models.details import Details, FilledTemplate
from conversations.monitoring import alerts
from conversations.outbound.formatting import size
from conversations.wording import intents
from conversations.workers.chores import chore

VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
COPIED = ["name", "language", "header", "body", "footer", "buttons", "stop_button", "variables"]
COPIED += ["status", "category", "rejection_reason"]
TIME_TO_BE_LISTED = timedelta(minutes=5)  # one that was just submitted may be missing from the provider's list


def sync() -> int:
    """Copies them from the provider and returns how many are approved. Raises ChannelUnavailable."""
    began = timezone.now()
    # Read before the list is asked for, because another sync may copy a newer template in the meantime.
    known = set(Template.objects.exclude(sid=None).values_list("sid", flat=True))
    fetched = channels.live().fetch_templates()
    with transaction.atomic():
        gone = Template.objects.filter(sid__in=known - {template.sid for template in fetched})
        gone = gone.exclude(submitted_at__gte=began - TIME_TO_BE_LISTED)
        _follow_to_new_ids(gone, fetched)
        gone.delete()
        stored = (
            Template.objects.select_for_update(no_key=True).exclude(sid=None).order_by("pk").in_bulk(field_name="sid")
        )
        for template in fetched:
            _compare(template, stored.get(template.sid))
        Template.objects.bulk_create(fetched, update_conflicts=True, unique_fields=["sid"], update_fields=COPIED)
    return len(approved())


def _follow_to_new_ids(gone: QuerySet[Template], fetched: list[Template]) -> None:
    """Another provider lists the same template under another id. It keeps its purpose and its campaigns."""
    stored_ids = set(Template.objects.values_list("sid", flat=True))
    new = {(one.name, one.language, one.body): one.sid for one in fetched if one.sid not in stored_ids}
    for template in gone.all():
        if sid := new.pop((template.name, template.language, template.body), None):
            Template.objects.filter(pk=template.pk).update(sid=sid)


@transaction.atomic
def report(sid: str, **changes: str) -> None:
    """Records a change that the provider announced, of status or of category. An unknown template is fetched soon."""
    stored = Template.objects.select_for_update(no_key=True).filter(sid=sid).first()
    if stored is None:
        sync_if_connected.run_within(timedelta(minutes=1))
        return
    Template.objects.filter(pk=stored.pk).update(**changes)
    _compare(Template.objects.get(pk=stored.pk), stored)


def _compare(fetched: Template, stored: Template | None) -> None:
    """Keeps the owner's choice of stop button or marks a usual one, and alerts if a notice has become marketing."""
    if stored and stored.buttons == fetched.buttons:
        fetched.stop_button = stored.stop_button
    else:
        fetched.stop_button = next(filter(intents.is_a_stop_button, fetched.buttons), "")
    if stored and stored.purpose and fetched.is_marketing and not stored.is_marketing:
        with alerts.in_their_language():
            alerts.store(
                key=f"template_is_marketing:{stored.pk}",
                title=_("WhatsApp now counts the template %(name)s as marketing") % {"name": stored},
                body=_("It is no longer sent automatically. Write a new version, with nothing that promotes."),
                link=reverse("admin:conversations_template_change", args=[stored.pk]),
            )


@chore("sync_templates", every=timedelta(hours=1))
def sync_if_connected() -> None:
    if channels.live().is_connected():
        sync()


@chore("follow_templates_in_review", every=timedelta(minutes=2))
def follow_those_in_review() -> None:
    if Template.objects.filter(status__in=Template.IN_REVIEW).exists():
        sync_if_connected()


def approved() -> list[Template]:
    return list(Template.objects.filter(status=Template.Status.APPROVED))


def for_purpose(purpose: str, *languages: str) -> Template | None:
    """Returns the newest approved one in the first of these languages that has one, or else in any.

    One that WhatsApp counts as marketing is passed over, because a notice goes to people who never agreed to that.
    """
    with_purpose = Template.objects.filter(status=Template.Status.APPROVED, purpose=purpose).order_by("-pk")
    return _in_the_first_of(languages, [template for template in with_purpose if not template.is_marketing])


def named(name: str, *languages: str) -> Template | None:
    """Returns the approved one with this name. One name may have several languages, chosen as in `for_purpose`."""
    with_the_name = Template.objects.filter(status=Template.Status.APPROVED, name=name).order_by("-pk")
    return _in_the_first_of(languages, list(with_the_name))


def _in_the_first_of(languages: tuple[str, ...], usable: list[Template]) -> Template | None:
    in_order = [one for language in languages for one in usable if one.language.partition("_")[0] == language]
    return next(iter(in_order + usable), None)


def message(template: Template, values: dict[str, str]) -> Message:
    """Unsaved, and with no conversation or author yet. Raises ValueError."""
    variables = checked(template, values)
    return Message(
        direction=Message.Direction.OUT,
        status=Message.Status.QUEUED,
        kind=Message.Kind.TEMPLATE,
        text=preview(template, variables),
        details=Details(template=FilledTemplate(template.sid or "", variables)).stored(),
        unprompted=True,
    )


def preview(template: Template, values: dict[str, str]) -> str:
    """Returns its header, body and footer, filled in. A variable with no value stays as it is written."""
    return _filled(template.text, values)


def _filled(text: str, values: dict[str, str]) -> str:
    return VARIABLE.sub(lambda match: values.get(match[1]) or match[0], text)


def checked(template: Template, values: dict[str, str]) -> dict[str, str]:
    """Each variable on one line, as WhatsApp wants. One left out would show its sample text. Raises ValueError."""
    flat = {name: clean_line(values.get(name, "")) for name in template.variables}
    if empty := [name for name, value in flat.items() if not value]:
        raise ValueError(_("Fill in every variable. Missing: %(names)s.") % {"names": ", ".join(empty)})
    if problem := length_problem(template, flat):
        raise ValueError(problem)
    return flat


def length_problem(template: Template, values: dict[str, str]) -> str:
    """Empty if it fits with these values."""
    length, most = size(_filled(template.body, values)), channels.live().limits.template
    if length <= most:
        return ""
    problem = _("Filled in, it is too long: %(length)s characters, and WhatsApp takes %(most)s.")
    return problem % {"length": length, "most": most}

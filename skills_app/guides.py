"""Versions of each SKILL.md: from disk, from staff, and which ones a run uses."""

import functools
from collections.abc import Sequence
from pathlib import Path

import structlog
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from skills_app import faults, loader, skillfile
from skills_app.models import Guide, GuideVersion
from skills_app.shared_reads import shared
from skills_app.skillfile import InvalidSkill
from skills_app.tools import ActiveGuide

Source = GuideVersion.Source
_ROWS = Guide.objects.values_list("name", "enabled", "published_id", "on_disk_id", "draft")
log = structlog.get_logger()


def active(*, pinned: dict[str, int] | None = None, drafts: bool = False) -> dict[str, ActiveGuide]:
    """The guides that are on and that apply. `pinned` holds the versions that an episode began with."""
    skills = loader.installed().skills
    found = {}
    for name, enabled, published_id, on_disk_id, draft in _rows():
        folder_was_removed = on_disk_id and name not in skills
        if not enabled or folder_was_removed or not _applies(skills.get(name)):
            continue
        if drafts and draft:
            parsed = skillfile.parse(draft)
            found[name] = ActiveGuide(parsed.description, parsed.body, None, "draft")
        elif version_id := (pinned or {}).get(name, published_id):
            # A pinned version is gone if its guide was deleted, and another was then given the same name.
            version = _version(version_id) or (published_id and _version(published_id))
            if version:
                found[name] = version
    return found


def _applies(skill: loader.Skill | None) -> bool:
    """Asks its `applies` hook. As with any hook, one that raises is logged and passed over."""
    if skill is None or "applies" not in skill.hooks:
        return True
    try:
        return bool(skill.hooks["applies"]())
    except Exception as error:
        if faults.is_passing(error):
            raise
        log.exception("skill_hook_failed", skill=skill.name, hook="applies")
        return True


def describe(guides: dict[str, ActiveGuide]) -> str:
    return "\n".join(f"- {name}: {guide.description}" for name, guide in guides.items())


def sync_from_disk(language: str | None = None) -> None:
    """A changed file is published, unless staff have edited that guide: then both are kept for them to choose.

    A skill's file in that language is used if it has one. With no language, it is the one that was last asked for.
    """
    language = language or _language()
    Guide.objects.exclude(language=language).update(language=language)
    for skill in loader.installed().skills.values():
        _sync(skill, language)


def follow_language(language: str) -> None:
    if language != _language():
        sync_from_disk(language)


def _language() -> str:
    return Guide.objects.exclude(language="").values_list("language", flat=True).first() or ""


@transaction.atomic
def _sync(skill: loader.FolderSkill, language: str) -> None:
    guide, _created = Guide.objects.select_for_update().get_or_create(name=skill.name, defaults={"language": language})
    text = skill.translations.get(language, skill.text)
    earlier_file = guide.on_disk.text if guide.on_disk else None
    if earlier_file == text:
        return
    guide.on_disk = _add_version(guide, text, Source.DISK, None)
    guide.disk_conflict = False
    if guide.published:
        staff_published_their_own = guide.published.text not in (earlier_file, text)
        guide.disk_conflict = staff_published_their_own or bool(guide.draft)
    if not guide.disk_conflict:
        guide.published = guide.on_disk
    guide.save()


@transaction.atomic
def create(*, text: str, user: User) -> Guide:
    """A guide-only skill. It starts as a draft. The same request again, as from a double click, gives that one."""
    name = skillfile.parse(text).name
    guide, created = Guide.objects.get_or_create(name=name)
    if not created and (guide.draft, guide.draft_author) != (skillfile.normalise(text), user):
        raise _name_is_taken(name)
    save_draft(guide, text=text, user=user)
    return guide


def skill_of(guide: Guide) -> loader.Skill | None:
    """With none it is only a guide, and staff may rename or delete it."""
    return next((skill for skill in loader.every_skill() if skill.name == guide.name), None)


@transaction.atomic
def save_draft(guide: Guide, *, text: str, user: User) -> None:
    _checked_name(guide, text)
    text = skillfile.normalise(text)
    if guide.draft not in ("", text) and guide.draft_author != user:
        _add_version(guide, guide.draft, Source.DRAFT, guide.draft_author)
    guide.draft = "" if guide.published and text == guide.published.text else text
    guide.draft_author, guide.draft_at = user, timezone.now()
    guide.save(update_fields=["draft", "draft_author", "draft_at"])


@transaction.atomic
def discard_draft(guide: Guide) -> None:
    """It stays in the history."""
    if guide.draft:
        _add_version(guide, guide.draft, Source.DRAFT, guide.draft_author)
    Guide.objects.filter(pk=guide.pk).update(draft="")


@transaction.atomic
def publish(guide: Guide, *, user: User) -> None:
    guide = Guide.objects.select_for_update().get(pk=guide.pk)
    if guide.draft:
        guide.name = _checked_name(guide, guide.draft)
        guide.published = _add_version(guide, guide.draft, Source.STAFF, user)
        guide.draft, guide.disk_conflict = "", False
        guide.save()


@transaction.atomic
def publish_for_a_record(guide: Guide | None, content: skillfile.SkillFile, *, user: User) -> Guide:
    """Makes or changes the guide of a skill that lives in the database. A draft of it is kept, under the new name."""
    text = skillfile.written(content)
    parsed = skillfile.parse(text)
    _refuse_another_guides_name(parsed.name, guide)
    guide = Guide.objects.select_for_update().get(pk=guide.pk) if guide else Guide.objects.create(name=parsed.name)
    if guide.published is None or skillfile.parse(guide.published.text) != parsed:
        guide.name = parsed.name
        guide.draft = guide.draft and skillfile.renamed(guide.draft, parsed.name)
        guide.published = _add_version(guide, text, Source.STAFF, user)
        guide.save()
    return guide


@transaction.atomic
def roll_back(version: GuideVersion, *, user: User) -> None:
    guide = Guide.objects.select_for_update().get(pk=version.guide_id)
    guide.published = _add_version(guide, skillfile.renamed(version.text, guide.name), Source.ROLLBACK, user)
    guide.disk_conflict = False
    guide.save()


def keep_staff_version(guide: Guide) -> None:
    Guide.objects.filter(pk=guide.pk).update(disk_conflict=False)


def is_essential(name: str) -> bool:
    skill = loader.installed().skills.get(name)
    return bool(skill and skill.essential)


def switch(guide: Guide, *, on: bool) -> None:
    if not on and is_essential(guide.name):
        raise InvalidSkill(_("The handoff cannot be switched off: customers must always be able to reach a person."))
    Guide.objects.filter(pk=guide.pk).update(enabled=on)


def exported() -> dict[Path, str]:
    """The published guides by their path in a folder of skills."""
    rows = Guide.objects.filter(published__isnull=False).values_list("name", "published__text")
    return {Path(name, "SKILL.md"): text for name, text in rows}


@shared
def _rows() -> Sequence[tuple[str, bool, int | None, int | None, str]]:
    rows = list(_ROWS.all())
    stored = {name for name, *_rest in rows}
    if any(name not in stored for name in loader.installed().skills):
        sync_from_disk()
        return list(_ROWS.all())
    return rows


@functools.lru_cache(maxsize=256)
def _version(version_id: int) -> ActiveGuide | None:
    version = GuideVersion.objects.filter(pk=version_id).first()
    if version is None:
        return None
    parsed = skillfile.parse(version.text)
    return ActiveGuide(parsed.description, parsed.body, version_id, str(version))


def _checked_name(guide: Guide, text: str) -> str:
    """The one in its header, which a skill that is only a guide takes when that text is published."""
    name = skillfile.parse(text, folder=guide.name if skill_of(guide) else None).name
    _refuse_another_guides_name(name, guide)
    return name


def _refuse_another_guides_name(name: str, guide: Guide | None) -> None:
    if Guide.objects.filter(name=name).first() not in (None, guide):
        raise _name_is_taken(name)


def _name_is_taken(name: str) -> InvalidSkill:
    return InvalidSkill(_("There is already a skill called %(name)s.") % {"name": name})


def _add_version(guide: Guide, text: str, source: str, user: User | None) -> GuideVersion:
    number = (guide.versions.aggregate(last=Max("number"))["last"] or 0) + 1
    return GuideVersion.objects.create(guide=guide, number=number, text=text, source=source, author=user)

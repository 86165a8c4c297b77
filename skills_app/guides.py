"""Versions of each SKILL.md: from disk, from staff, and which ones a run uses."""

import functools
from collections.abc import Sequence
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from skills_app import loader, skillfile
from skills_app.models import Guide, GuideVersion
from skills_app.shared_reads import shared
from skills_app.skillfile import InvalidSkill
from skills_app.tools import ActiveGuide

Source = GuideVersion.Source
_ROWS = Guide.objects.values_list("name", "enabled", "published_id", "on_disk_id", "draft")


def active(*, pinned: dict[str, int] | None = None, drafts: bool = False) -> dict[str, ActiveGuide]:
    """The guides that are on. `pinned` holds the versions that an episode began with."""
    skills = loader.installed().skills
    found = {}
    for name, enabled, published_id, on_disk_id, draft in _rows():
        folder_was_removed = on_disk_id and name not in skills
        if not enabled or folder_was_removed:
            continue
        if drafts and draft:
            parsed = skillfile.parse(draft)
            found[name] = ActiveGuide(parsed.description, parsed.body, None, "draft")
        elif version_id := (pinned or {}).get(name, published_id):
            found[name] = _version(version_id)
    return found


def describe(guides: dict[str, ActiveGuide]) -> str:
    return "\n".join(f"- {name}: {guide.description}" for name, guide in guides.items())


def sync_from_disk() -> None:
    """A changed file is published, unless staff have edited that guide: then both are kept for them to choose."""
    for skill in loader.installed().skills.values():
        _sync(skill)


@transaction.atomic
def _sync(skill: loader.Skill) -> None:
    guide, _created = Guide.objects.select_for_update().get_or_create(name=skill.name)
    earlier_file = guide.on_disk.text if guide.on_disk else None
    if earlier_file == skill.text:
        return
    guide.on_disk = _add_version(guide, skill.text, Source.DISK, None)
    guide.disk_conflict = False
    if guide.published:
        staff_published_their_own = guide.published.text not in (earlier_file, skill.text)
        guide.disk_conflict = staff_published_their_own or bool(guide.draft)
    if not guide.disk_conflict:
        guide.published = guide.on_disk
    guide.save()


def create(*, text: str, user: User) -> Guide:
    """A guide-only skill. It starts as a draft."""
    name = skillfile.parse(text).name
    guide, created = Guide.objects.get_or_create(name=name)
    if not created:
        raise InvalidSkill(_("There is already a skill called %(name)s.") % {"name": name})
    save_draft(guide, text=text, user=user)
    return guide


def save_draft(guide: Guide, *, text: str, user: User) -> None:
    skillfile.parse(text, folder=guide.name)
    text = skillfile.normalise(text)
    guide.draft = "" if guide.published and text == guide.published.text else text
    guide.draft_author, guide.draft_at = user, timezone.now()
    guide.save(update_fields=["draft", "draft_author", "draft_at"])


def discard_draft(guide: Guide) -> None:
    Guide.objects.filter(pk=guide.pk).update(draft="")


@transaction.atomic
def publish(guide: Guide, *, user: User) -> None:
    guide = Guide.objects.select_for_update().get(pk=guide.pk)
    if guide.draft:
        guide.published = _add_version(guide, guide.draft, Source.STAFF, user)
        guide.draft, guide.disk_conflict = "", False
        guide.save()


@transaction.atomic
def roll_back(version: GuideVersion, *, user: User) -> None:
    guide = Guide.objects.select_for_update().get(pk=version.guide_id)
    guide.published = _add_version(guide, version.text, Source.ROLLBACK, user)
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
def _version(version_id: int) -> ActiveGuide:
    version = GuideVersion.objects.get(pk=version_id)
    parsed = skillfile.parse(version.text)
    return ActiveGuide(parsed.description, parsed.body, version_id, str(version))


def _add_version(guide: Guide, text: str, source: str, user: User | None) -> GuideVersion:
    number = (guide.versions.aggregate(last=Max("number"))["last"] or 0) + 1
    return GuideVersion.objects.create(guide=guide, number=number, text=text, source=source, author=user)

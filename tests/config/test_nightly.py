import io
import shutil
import tarfile
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from config.operations import backups, disk, nightly
from conversations.models import Marker
from conversations.monitoring import incidents
from tests.customers import later, run
from tests.files import picture

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture(autouse=True)
def folder(shop, settings, tmp_path):
    Marker.objects.filter(name=nightly.NEXT_ATTEMPT).delete()
    storage = {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": {"location": tmp_path / "kept"}}
    settings.STORAGES = {**settings.STORAGES, "backups": storage}
    return tmp_path / "kept"


def names(folder):
    return sorted(file.name for file in folder.glob("*"))


def test_one_is_made_at_once_and_then_after_three_each_night(folder, business):
    business(time_zone="America/Mexico_City")
    for day, hour in [(1, 20), (1, 23), (2, 8), (2, 9), (2, 10)]:
        with time_machine.travel(datetime(2027, 3, day, hour, tzinfo=UTC), tick=False):
            nightly.make_if_due()
    assert names(folder) == ["nightly-20270301-200000.tar", "nightly-20270302-090000.tar"]


def test_seven_days_and_four_weeks_are_kept_and_none_for_over_28_days():
    kept = set()
    for day in range(120):
        today = datetime(2027, 1, 1, 6, tzinfo=UTC) + timedelta(days=day)
        kept = nightly.to_keep([*kept, today])
        assert today - min(kept) <= timedelta(days=28)
        assert day < 40 or (len(kept), today - min(kept) > timedelta(days=21)) == (11, True)


def test_one_that_follows_a_restore_does_not_replace_the_nights():
    both = {datetime(2027, 1, 1, hour, tzinfo=UTC) for hour in (6, 15)}
    assert nightly.to_keep(list(both)) == both


def test_only_its_own_files_are_deleted(folder):
    folder.mkdir()
    others = ["mostrador-20200101-000000.tar", "notes.txt"]
    for name in [*others, *(f"nightly-2020{month:02}01-030000.tar" for month in range(1, 13))]:
        (folder / name).touch()
    nightly.make_if_due()
    assert (len(names(folder)), set(others) < set(names(folder))) == (13, True)


def test_the_owner_sees_its_age_and_downloads_it_and_an_agent_cannot(customer, owner, agent, signed_in):
    customer.ask(**customer.file_fields(picture(), "image/png"))
    assert "No backup has been made yet" in owner.get("/admin/").text
    nightly.make_if_due()
    with later(hours=5):
        assert "Last backup: 5\xa0hours ago" in owner.get("/admin/").text
    with tarfile.open(fileobj=io.BytesIO(owner.get("/admin/backup/").getvalue())) as archive:
        assert [name.partition("/")[0] for name in archive.getnames()] == ["database.dump", "media"]
    assert signed_in(agent).get("/admin/backup/").status_code == 403


def test_one_that_was_deleted_is_not_offered_and_is_made_again(folder, owner):
    nightly.make_if_due()
    shutil.rmtree(folder)
    assert "is not there" in owner.get("/admin/backup/", follow=True).text
    nightly.make_if_due()
    assert len(names(folder)) == 1


def test_it_can_go_to_any_django_storage(settings, owner):
    settings.STORAGES = {**settings.STORAGES, "backups": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
    nightly.make_if_due()
    assert (incidents.ongoing(), len(owner.get("/admin/backup/").getvalue())) == ([], nightly.latest().size)


def damage_the_dump(monkeypatch, _folder):
    really_run = backups.run

    def run_and_cut(program, *arguments, **options):
        really_run(program, *arguments, **options)
        if program == "pg_dump":
            with open(next(one for one in arguments if one.startswith("--file="))[7:], "r+b") as dump:  # noqa: PTH123
                dump.truncate(dump.seek(0, 2) - 300)

    monkeypatch.setattr(backups, "run", run_and_cut)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (damage_the_dump, "pg_restore failed"),
        (lambda monkeypatch, _folder: monkeypatch.setattr(disk, "KEPT_FREE", 2**60), "MB"),
        (lambda _monkeypatch, folder: folder.touch(), "kept"),
    ],
    ids=["unreadable", "no room", "no folder"],
)
def test_a_failure_is_an_incident_until_the_next_attempt_works(folder, alerts, owner, monkeypatch, spoil, cause):
    with monkeypatch.context() as patches:
        spoil(patches, folder)
        run(nightly.make_if_due)
    assert ([cause in request.json["message"] for request in alerts.requests], names(folder)) == ([True], [])
    assert "There is no recent backup" in owner.get("/admin/").text
    if folder.is_file():
        folder.unlink()
    with later(minutes=61):
        run(nightly.make_if_due)
    assert (incidents.ongoing(), len(names(folder))) == ([], 1)


def test_a_missing_one_is_an_incident(alerts):
    nightly.make_if_due()
    for hours, count in [(26, 0), (28, 1), (29, 1)]:
        with later(hours=hours):
            run(nightly.notice_a_missing_one)
        assert len(alerts.requests) == count

import functools
import html

import pytest
from django.utils import timezone

from conversations.workers import jobs
from sources import fetching, schedule
from sources.models import Reading, Source
from tests.fakes.site import Site

_site = functools.cache(Site)


@pytest.fixture
def site(shop, monkeypatch):
    monkeypatch.setattr(fetching, "USUAL_PAUSE", 0)
    _site().reset()
    return _site()


class Followed:
    """A source, as its owner and the workers handle it."""

    def __init__(self, owner, url, kind, **fields):
        self.owner = owner
        form = {"name": "La fuente", "kind": kind, "url": url, "most_pages": 20, "every_hours": 1, "active": "on"}
        self.path = owner.post("/admin/sources/source/add/", form | fields).url
        self.work()

    def work(self):
        schedule.fetch_due()
        jobs.work("import")

    def read_again(self):
        Source.objects.update(due_at=timezone.now())
        self.work()

    @property
    def page(self):
        return html.unescape(self.owner.get(self.path).text)

    @property
    def held(self):
        return Reading.objects.filter(status="held").first()

    def press(self, button, reading=None, **fields):
        reading = reading or self.held
        response = self.owner.post(self.path, {button: "", "reading": reading.pk if reading else "", **fields})
        assert response.status_code == 302
        self.work()
        return self


@pytest.fixture
def follow(owner, site):
    return lambda path, kind, **fields: Followed(owner, site.url + path, kind, **fields)

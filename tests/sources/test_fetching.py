import time

import pytest

from sources import fetching
from sources.fetching import Fetcher, NotFetched, Passing
from sources.models import Source
from tests.fakes.http import Response

SHEETS = "https://docs.google.com/spreadsheets/d/"


def redirect(to):
    return Response(status=302, headers={"Location": to})


@pytest.mark.parametrize(
    ("link", "download"),
    [
        (f"{SHEETS}1a-B_c/edit?usp=sharing", f"{SHEETS}1a-B_c/export?format=xlsx"),
        (f"{SHEETS}1a/edit?gid=7#gid=7", f"{SHEETS}1a/export?format=csv&gid=7"),
        (f"{SHEETS}e/2PAC/pubhtml", f"{SHEETS}e/2PAC/pub?output=xlsx"),
        ("https://docs.google.com/document/u/0/d/1a/edit", "https://docs.google.com/document/d/1a/export?format=docx"),
        ("https://docs.google.com.example/spreadsheets/d/1a/edit", None),
    ],
)
def test_a_google_link_becomes_its_download(link, download):
    assert fetching.download_address(link) == download


def test_an_address_follows_the_rule_of_webhooks(shop, owner):
    form = {"name": "A", "kind": "page", "url": "http://tienda.example/", "most_pages": 1, "every_hours": 1}
    assert ("Use https" in owner.post("/admin/sources/source/add/", form).text, Source.objects.count()) == (True, 0)


@pytest.mark.parametrize(
    "target",
    [
        "http://tienda.example/",
        "http://localhost/",
        "https://10.0.0.1/",
        "https://127.1/",
        "https://[::1]/",
        "file:///a",
    ],
)
def test_where_a_site_on_the_internet_may_not_redirect(target):
    with pytest.raises(NotFetched, match="redirects"):
        fetching.check_redirect("https://tienda.example/", target)
    assert fetching.check_redirect("https://tienda.example/", "https://www.otra.example/a") is None


def test_redirects_are_followed_but_not_for_ever_nor_past_the_rule_or_robots_txt(site):
    site.pages = {"/a": redirect("/b"), "/b": "Hola", "/loop": redirect("/loop"), "/c": redirect("/privado/c.html")}
    site.pages |= {
        "/d": redirect(site.url.replace("http", "ftp")),
        "/robots.txt": "User-agent: *\nDisallow: /*/c.html$",
    }
    assert Fetcher().get(f"{site.url}/a").content == b"Hola"
    for path, cause in [("/loop", "too many times"), ("/c", "robots.txt"), ("/d", "not allowed")]:
        with pytest.raises(NotFetched, match=cause):
            Fetcher().get(site.url + path)
    assert "/privado/c.html" not in site.asked


def test_nothing_is_asked_for_while_robots_txt_fails(site):
    site.pages = {"/robots.txt": Response(status=500), "/a": "Hola"}
    with pytest.raises(Passing):
        Fetcher().get(f"{site.url}/a")
    assert site.asked == ["/robots.txt"]


def test_a_sites_crawl_delay_is_kept(site, monkeypatch):
    pauses = []
    monkeypatch.setattr(fetching.time, "sleep", pauses.append)
    site.pages = {"/robots.txt": "User-agent: mostrador\nCrawl-delay: 20", "/a": "Hola"}
    fetcher = Fetcher()
    fetcher.get(f"{site.url}/a"), fetcher.get(f"{site.url}/a")
    assert 10 < max(pauses) <= 20


def test_the_limits_of_size_and_time(site, monkeypatch):
    site.pages["/big"] = b"x" * 21 * 2**20
    with pytest.raises(NotFetched, match="the limit is 20 MB"):
        Fetcher().get(f"{site.url}/big")
    monkeypatch.setattr(fetching, "SECONDS", 0.2)
    monkeypatch.setattr(site, "respond", lambda request: time.sleep(1) or Response())
    with pytest.raises(Passing, match="no whole answer"):
        Fetcher().get(f"{site.url}/slow")

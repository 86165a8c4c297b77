import pytest

from conversations.models import Alert
from knowledge import documents
from knowledge.formats import readers, web_pages
from knowledge.models import Document
from knowledge.search import search
from sources.models import Source
from tests.fakes.http import Response
from tests.repository import ROOT

MENU = '<nav><a href="./">Inicio</a><a href="envios#arriba">Envíos</a><a href="pagos.html">Pagos</a></nav>'
SHIPPING = "Enviamos los jueves por la tarde a toda la ciudad."


def page(title, text, more=""):
    return f"<html><title>Tienda</title>{MENU}<h1>{title}</h1><p>{text}</p>{more}<footer>Tel. 4555-0100</footer>"


def published():
    return set(Document.objects.filter(published=True).values_list("title", flat=True))


@pytest.fixture
def help_site(site, monkeypatch):
    monkeypatch.setattr(readers, "web_page", web_pages.read)  # a process for each page would only be slower
    others = ["/blog/", "secreta", "foto.jpg", "index.html", "rota", "mailto:a@tienda.example"]
    site.pages = {
        "/robots.txt": "User-agent: *\nDisallow: /ayuda/secreta",
        "/ayuda/": page("Ayuda", "Bienvenidos.", "".join(f'<a href="{link}"></a>' for link in others)),
        "/ayuda/index.html": page("Ayuda", "Bienvenidos."),
        "/ayuda/envios": page("Envíos", SHIPPING),
        "/ayuda/pagos.html": page("Pagos", "Aceptamos efectivo."),
        "/ayuda/secreta": page("Secreta", "No leer."),
        "/blog/": page("Blog", "Novedades."),
    }
    return site


def test_a_sites_pages_are_shown_and_then_each_is_a_document(help_site, follow):
    source = follow("/ayuda/", "site")
    assert (SHIPPING in source.page, published()) == (True, set())
    source.press("accept")
    assert dict(Document.objects.values_list("title", "body")) == {
        "Ayuda": "# Ayuda\n\nTel. 4555-0100\n\nBienvenidos.",
        "Envíos": f"# Envíos\n\n{SHIPPING}",
        "Pagos": "# Pagos\n\nAceptamos efectivo.",
    }
    assert not {"/ayuda/secreta", "/blog/", "/ayuda/foto.jpg"} & set(help_site.asked)


def test_no_more_pages_are_kept_than_the_owner_said(help_site, follow):
    source = follow("/ayuda/", "site", most_pages=2)
    assert "more pages than were read" in source.page
    source.press("accept")
    assert published() == {"Ayuda", "Envíos"}
    Source.objects.update(most_pages=1)
    source.read_again()
    assert published() == {"Ayuda"}


def test_a_page_that_changes_fails_goes_and_comes_back(help_site, follow):
    source = follow("/ayuda/", "site").press("accept")
    help_site.pages["/ayuda/envios"] = page("Envíos", SHIPPING.replace("jueves", "viernes"))
    for payments, titles in [
        (Response(status=503), 3),
        (Response(status=404), 2),
        (page("Pagos", "Aceptamos todo."), 3),
    ]:
        help_site.pages["/ayuda/pagos.html"] = payments
        source.read_again()
        assert len(published()) == titles
    assert "viernes" in search("envios ciudad").hits[0].text
    assert "/ayuda/pagos.html: It answered HTTP 503" in Alert.objects.get().body


def test_a_rollback_stands_until_that_page_changes(help_site, follow, member):
    source = follow("/ayuda/", "site").press("accept")
    help_site.pages["/ayuda/envios"] = page("Envíos", SHIPPING.replace("jueves", "viernes"))
    source.read_again()
    documents.roll_back(Document.objects.get(title="Envíos").versions.last(), user=member("Editors"))
    help_site.pages["/ayuda/pagos.html"] = page("Pagos", "Aceptamos efectivo y tarjeta.")
    source.read_again()
    bodies = " ".join(Document.objects.values_list("body", flat=True))
    assert ("jueves" in bodies, "tarjeta" in bodies) == (True, True)


@pytest.mark.parametrize(
    ("accident", "cause"),
    [
        ({"/ayuda/envios": "<h1>Sitio en mantenimiento</h1><p>Volvemos pronto.</p>"}, "Most of the text of “Envíos”"),
        ({"/ayuda/envios": Response(status=404), "/ayuda/pagos.html": Response(status=410)}, "Most pages are gone"),
        ({"/ayuda/": "<h1>Acceso</h1><input type=password>"}, "asks to sign in"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "robots.txt does not allow"),
    ],
    ids=range(4),
)
def test_an_accident_is_held_with_an_alert(help_site, follow, accident, cause):
    source = follow("/ayuda/", "site").press("accept")
    before = list(Document.objects.values("body", "published"))
    help_site.pages |= accident
    source.read_again()
    assert (list(Document.objects.values("body", "published")), cause in Alert.objects.get().body) == (before, True)


def test_one_document_is_read_by_its_kind_and_its_address_stays_secret(site, follow):
    pdf = (ROOT / "tests/exports/menu_side_by_side.pdf").read_bytes()
    site.pages["/carta"] = Response(pdf, headers={"Content-Type": "application/pdf"})
    follow("/carta?clave=secreta", "page").press("accept")
    document = Document.objects.get()
    assert (document.title, "## HUMITA 6.200" in document.body, "secreta" in document.name) == (
        "La fuente",
        True,
        False,
    )


def test_one_page_is_read_without_following_its_links(site, follow):
    site.pages["/envios"] = page("Envíos", SHIPPING)
    follow("/envios", "page").press("accept")
    assert (Document.objects.get().body, site.asked) == (
        f"# Envíos\n\nTel. 4555-0100\n\n{SHIPPING}",
        ["/robots.txt", "/envios"],
    )

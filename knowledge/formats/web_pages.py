"""A web page's own text as Markdown, without what every page of its site has. Call it through isolation."""

import re
from typing import TYPE_CHECKING, NamedTuple

from common.reading.files import decode
from common.text import clean_line, one_line
from knowledge.formats import cents

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag

NOT_TEXT = ["head", "title", "script", "style", "noscript", "template", "img", "svg", "select", "textarea"]
AROUND_THE_TEXT = (
    "nav, [role=navigation], [role=search], [role=dialog], dialog, .breadcrumb, .breadcrumbs, .skip-link, "
    "[id*=cookie-], [class*=cookie-banner], [class*=cookie-notice], [class*=cookie-consent], #comments"
)
HEADER_AND_FOOTER = ":is(header, footer, #footer, [role=contentinfo]):not(article *, main *, section *, :has(h1, main))"
HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
BLOCKS = [*HEADINGS, "div", "p", "ul", "ol", "dl", "table", "section", "article", "details", "blockquote"]
CONTAINERS = ["form", "header", "aside", "article", "footer", "address", "figure", "figcaption", "center"]
TABLE_PARTS = ["thead", "tbody", "tr", "td", "th"]
DEEPEST_PARSED = 2000  # tags inside tags
DEEPEST_EXTRACTED = 250
SHARE_OF_LINKS_IN_A_MENU = 0.8
CHARACTERS_OF_A_SIGN_IN_PAGE = 600
# Of a header or a footer, the lines with a figure are kept: a phone, an address or the opening hours.
WORTH_KEEPING = re.compile(r"\d|@")
COPYRIGHT = re.compile(r"(?i)©|copyright|derechos reservados|rights reserved")
PRICE = re.compile(r"[$€£] ?\d|\d ?€")


class WebPage(NamedTuple):
    title: str
    text: str
    footer: list[str]
    links: list[str]  # as they are written
    asks_to_sign_in: bool


def read(data: bytes) -> WebPage:
    from bs4 import BeautifulSoup

    page = BeautifulSoup(cents.in_html(decode(data)), "lxml", huge_tree=True)
    _check_depth(page, DEEPEST_PARSED)
    title = clean_line(page.title.get_text()) if page.title else ""
    links = [str(link["href"]) for link in page.select("a[href]:not([rel~=nofollow])")]
    has_a_password = page.select_one("input[type=password i]") is not None
    _remove([*page(NOT_TEXT), *page.select(AROUND_THE_TEXT)])
    footers = page.select(HEADER_AND_FOOTER)
    footer = list(dict.fromkeys(line for one in footers for line in _contact_details(one)))
    _remove(footers)
    _remove([block for block in page(["header", "div", "ul", "p", "td", "aside"]) if _is_a_menu(block)])
    text = _main_text(page)
    return WebPage(title, text, footer, links, has_a_password and len(text) < CHARACTERS_OF_A_SIGN_IN_PAGE)


def _check_depth(root: "Tag", deepest: int) -> None:
    """lxml drops whatever follows once it reaches its limit, and says nothing."""
    level = [root]
    for _depth in range(deepest):
        level = [child for tag in level for child in tag.find_all(recursive=False)]
    if level:
        raise RecursionError


def _remove(tags: "list[Tag]") -> None:
    for tag in tags:
        if tag.name not in ("html", "body"):
            tag.extract()


def _contact_details(footer: "Tag") -> list[str]:
    for block in footer([*BLOCKS, "li", "br"]):
        block.insert_before("\x00")
        block.insert_after("\x00")
    lines = (one_line(line) for line in footer.get_text().split("\x00"))
    return [line for line in lines if WORTH_KEEPING.search(line) and not COPYRIGHT.search(line)]


def _is_a_menu(block: "Tag") -> bool:
    """Little but links to other pages. Many sites do not mark their menus as such."""
    links = block.select("a[href]:not([href^='tel:'], [href^='mailto:'], [href^='#'])")
    if len(links) < 2 or block.find([*HEADINGS, "p"]):
        return False
    text = block.get_text(strip=True)
    linked = sum(len(link.get_text(strip=True)) for link in links)
    return linked >= len(text) * SHARE_OF_LINKS_IN_A_MENU and not PRICE.search(text)


def _main_text(page: "BeautifulSoup") -> str:
    import trafilatura
    from trafilatura.settings import use_config

    content = page.select_one("main, [role=main]") or page.body
    if content is None:
        return ""
    _simplify(content)
    _make_paragraphs(page, content)
    for wrapper in content(["div", "section"]):
        wrapper.unwrap()
    _check_depth(content, DEEPEST_EXTRACTED)
    settings = use_config()
    settings["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "0"  # or a short page would lose its headings
    article = f"<html><body><article>{content.decode_contents()}</article></body></html>"
    return trafilatura.extract(article, output_format="markdown", favor_recall=True, fast=True, config=settings) or ""


def _simplify(content: "Tag") -> None:
    """Trafilatura is made for articles, and would drop much of a shop's page for its markup.

    That is: an answer that is folded, a dish in a `menu-item`, a price inside a link, and a heading at the very end.
    """
    from bs4.element import NavigableString

    for link in content("a"):
        address = str(link.get("href", ""))
        if link.find(BLOCKS):
            link.name = "div"
        elif address.startswith(("https://", "http://")) and link.get_text(strip=True) not in address:
            link.replace_with(f"{link.get_text()} ({address})")
        else:
            link.unwrap()
    for decoration in reversed(content(["font", "span"])):
        if decoration.get("class") and getattr(decoration.previous_sibling, "name", None) == "span":
            decoration.insert_before(" ")  # a style sheet keeps the two apart
        decoration.unwrap()
    for button in content("button"):  # one that unfolds an answer has its question
        if button.find_parent(HEADINGS):
            button.unwrap()
        elif "?" in button.get_text():
            button.name = "h3"
    laid_out = [table for table in content("table") if table.find([*HEADINGS, "table"])]
    for tag in content.find_all():
        tag.attrs = {name: value for name, value in tag.attrs.items() if name in ("colspan", "rowspan")}
    cells = [part for table in laid_out for part in table(TABLE_PARTS) if part.find_parent("table") is table]
    never_closed = [paragraph for paragraph in content("p") if paragraph.find(BLOCKS)]
    for tag in [*laid_out, *cells, *never_closed, *content(CONTAINERS)]:
        tag.name = "div"
    last_words = next((text for text in reversed(list(content.strings)) if text.strip()), None)
    if isinstance(last_words, NavigableString) and (heading := last_words.find_parent(HEADINGS)):
        heading.name = "p"


def _make_paragraphs(page: "BeautifulSoup", content: "Tag") -> None:
    """Puts in one any text that lies loose between blocks, as a price in a `span` does."""
    for container in [content, *content(["div", "section", "details"])]:
        paragraph = None
        for child in list(container.contents):
            name = getattr(child, "name", None)
            if name in (*BLOCKS, "summary", "pre", "hr") or (name and child.find(BLOCKS)):  # type: ignore[attr-defined]
                paragraph = None
            elif paragraph is not None:
                paragraph.append(child)
            elif child.get_text(strip=True):
                paragraph = child.wrap(page.new_tag("p"))

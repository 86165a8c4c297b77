"""HTML and Word documents as Markdown. Call these through common.reading.isolation."""

import io

from common.reading.files import decode


def from_html(data: bytes) -> str:
    return _markdown(decode(data))


def from_docx(data: bytes) -> str:
    import mammoth

    converted = mammoth.convert_to_html(
        io.BytesIO(data), style_map="p[style-name='Title'] => h1:fresh", convert_image=lambda image: []
    )
    return _markdown(converted.value)


def _markdown(html: str) -> str:
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(html, "html.parser")
    for unread in page(["script", "style", "title", "nav", "noscript", "template", "img", "svg"]):
        unread.decompose()
    converter = MarkdownConverter(
        heading_style="ATX", table_infer_header=True, escape_underscores=False, escape_asterisks=False
    )
    return str(converter.convert_soup(page))

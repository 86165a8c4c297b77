import json

from knowledge import contents, findings
from knowledge.models import Document
from knowledge.search import search
from skills_app.tools import ErrorType, Json, Staged, StagedFile, ToolContext, ToolError, skill_tool, text_parameter

MOST_HEADINGS_SUGGESTED = 50


@skill_tool({"query": text_parameter("A few key words, in the documents' language.", 2000)})
def knowledge_search(ctx: ToolContext, query: str) -> Json:
    """Searches the business's documents. `match` is all_terms, any_term (read with care: it may be about something
    else) or none. `weak` means that the best has at most half of the words. `cut` means that the section goes on,
    and `more` that other passages matched too."""
    found = search(query)
    findings.record_search(ctx, found)
    return found.as_json() | {"weak": found.is_weak}


@skill_tool(
    {
        "document": text_parameter("Its file name, as listed in the system prompt.", 255),
        "heading": text_parameter("One of its headings, or null for all of it.", 255, nullable=True),
        "page": {"type": "integer", "minimum": 1},
    }
)
def read_document(ctx: ToolContext, document: str, heading: str | None = None, page: int = 1) -> Json:
    """Reads one of the business's documents, or one section of it. Use it when a title or a heading in the list
    looks like the answer, whatever words the customer used."""
    found = _document(document)
    read = contents.read(found, heading=heading or "", page=page)
    if not read.hits:
        headings = contents.headings_of(found)[:MOST_HEADINGS_SUGGESTED]
        raise ToolError(ErrorType.NOT_FOUND, "It has no such heading or page.", headings=headings, pages=read.pages)
    findings.record_reading(ctx, read.hits)
    sections = [{"heading": hit.heading, "text": hit.text} for hit in read.hits]
    files = [file.name for file in found.files.all()]
    return {"title": found.title, "sections": sections, "page": page, "pages": read.pages, "files": files}


@skill_tool(
    {
        "document": text_parameter("Its file name, as listed in the system prompt.", 255),
        "file": text_parameter("One of its files, or null if it has only one.", 200, nullable=True),
    },
    last_word=True,
    per_minute=10,
)
def send_document_file(ctx: ToolContext, document: str, file: str | None = None) -> Json:
    """Sends a file that staff attached to a document, such as a menu or a map."""
    files = list(_document(document).files.all())
    chosen = [one for one in files if file is None or one.name.casefold() == file.casefold()]
    if not chosen or (file is None and len(chosen) > 1):
        raise ToolError(ErrorType.NOT_FOUND, "Name one of its files.", files=[one.name for one in files])
    sent = chosen[-1]
    ctx.stage(Staged("", file=StagedFile(path=sent.file.name, url="", content_type=sent.content_type, name=sent.name)))
    return {"sent": sent.name}


def shared_context() -> str:
    listed = contents.listing()
    return f"# Documents\nFile name, title and headings. read_document opens one.\n{listed}" if listed else ""


def context(ctx: ToolContext) -> str:
    found = search(ctx.text, limit=3)
    findings.record_lookup(ctx, found)
    hits = found.best()
    if not hits:
        return ""
    passages = "\n".join(json.dumps(hit.as_json(), ensure_ascii=False) for hit in hits)
    return f"Passages that a search for the customer's message found. Use them only if they answer it:\n{passages}"


def _document(name: str) -> Document:
    document = contents.find(name)
    if document is None:
        raise ToolError(ErrorType.NOT_FOUND, "There is no such document. Use a listed one, or knowledge_search.")
    return document

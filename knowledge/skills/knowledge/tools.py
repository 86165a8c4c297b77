import json

from knowledge import contents, findings
from knowledge.search import search
from skills_app.tools import ErrorType, Json, ToolContext, ToolError, skill_tool, text_parameter

MOST_HEADINGS_SUGGESTED = 50


@skill_tool({"query": text_parameter("A few key words, in the documents' language.", 2000)})
def knowledge_search(ctx: ToolContext, query: str) -> Json:
    """Searches the business's documents. `match` is all_terms, any_term (read with care: it may be about something
    else) or none. `cut` means that the section goes on, and `more` that other passages matched too."""
    found = search(query)
    findings.record_search(ctx, found)
    return found.as_json()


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
    found = contents.find(document)
    if found is None:
        raise ToolError(ErrorType.NOT_FOUND, "There is no such document. Use a listed one, or knowledge_search.")
    read = contents.read(found, heading=heading or "", page=page)
    if not read.hits:
        headings = contents.headings_of(found)[:MOST_HEADINGS_SUGGESTED]
        raise ToolError(ErrorType.NOT_FOUND, "It has no such heading or page.", headings=headings, pages=read.pages)
    findings.record_reading(ctx, read.hits)
    sections = [{"heading": hit.heading, "text": hit.text} for hit in read.hits]
    return {"title": found.title, "sections": sections, "page": page, "pages": read.pages}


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

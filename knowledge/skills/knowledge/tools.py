import json

from knowledge import findings
from knowledge.search import search
from skills_app.tools import Json, ToolContext, skill_tool, text_parameter


@skill_tool({"query": text_parameter("A few key words, in the documents' language.", 2000)})
def knowledge_search(ctx: ToolContext, query: str) -> Json:
    """Searches the business's documents. `match` is all_terms, any_term (read with care: it may be about something
    else) or none. `cut` means that the section goes on, and `more` that other passages matched too."""
    found = search(query)
    findings.record_search(ctx, found)
    return found.as_json()


def context(ctx: ToolContext) -> str:
    found = search(ctx.text, limit=3)
    findings.record_lookup(ctx, found)
    hits = found.best()
    if not hits:
        return ""
    passages = "\n".join(json.dumps(hit.as_json(), ensure_ascii=False) for hit in hits)
    return f"Passages that a search for the customer's message found. Use them only if they answer it:\n{passages}"

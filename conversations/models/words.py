"""Finding rows by the words of their text, through an index."""

from django.contrib.postgres.search import SearchQuery, SearchVectorField
from django.db import models

SHORTEST_PREFIX = 4  # letters; a shorter word must match whole


def words_of(*fields: str) -> models.Func:
    """With no accents or punctuation. A search must use the very expression that was indexed."""
    template = (
        "to_tsvector('simple'::regconfig, translate(lower(%(expressions)s), "
        "'áéíóúüñàèìòùâêôãõç@./:-_<>', 'aeiouunaeiouaeoaoc        '))"
    )
    joined = {"arg_joiner": " || ' ' || "} if len(fields) > 1 else {}
    return models.Func(*fields, **joined, template=template, output_field=SearchVectorField())


def having(terms: list[str]) -> SearchQuery:
    """The terms are what common.text.words gives, so none holds a quote or an operator."""
    every_term = " & ".join(f"'{term}':*" if len(term) >= SHORTEST_PREFIX else f"'{term}'" for term in terms)
    return SearchQuery(every_term, config="simple", search_type="raw")

"""Keeps passages, and the counts that ranking needs, in step with the documents."""

import uuid
from typing import Any

from django.db import connection, transaction

from common import transactions
from common.text import words
from knowledge import language, passages
from knowledge.models import Document, IndexState, Word

CHARACTERS_TO_TELL_LANGUAGE = 20_000
BATCH = 5000
# Each statement also corrects the count of passages that hold each stem.
DELETE_PASSAGES = """
    WITH deleted AS (DELETE FROM knowledge_passage WHERE document_id = %(document)s RETURNING vector)
    UPDATE knowledge_stem AS known SET passages = known.passages - gone.passages
    FROM (
        SELECT stem, count(*) AS passages FROM deleted, unnest(tsvector_to_array(vector)) AS stem GROUP BY stem
    ) AS gone
    WHERE known.stem = gone.stem
"""
INSERT_PASSAGES = """
    WITH inserted AS (
        INSERT INTO knowledge_passage (document_id, language, heading, text, cut, length, vector)
        SELECT %(document)s, %(language)s, heading, text, cut, length, to_tsvector(%(language)s::regconfig, terms)
        FROM unnest(%(headings)s::text[], %(texts)s::text[], %(cuts)s::bool[], %(lengths)s::int[], %(terms)s::text[])
            AS given(heading, text, cut, length, terms)
        RETURNING vector
    )
    INSERT INTO knowledge_stem AS known (stem, passages)
    SELECT stem, count(*) FROM inserted, unnest(tsvector_to_array(vector)) AS stem GROUP BY stem
    ON CONFLICT (stem) DO UPDATE SET passages = known.passages + excluded.passages
"""


def touch() -> None:
    """Tells every process that the index changed. Inside a transaction it also keeps other writers out."""
    IndexState.objects.update_or_create(pk=1, defaults={"version": uuid.uuid4()})


@transaction.atomic
def remove(document: Document) -> None:
    transactions.allow_long_work()
    touch()
    with connection.cursor() as cursor:
        cursor.execute(DELETE_PASSAGES, {"document": document.pk})


@transaction.atomic
def rebuild(document: Document) -> None:
    transactions.allow_long_work()
    remove(document)
    pieces = passages.pieces(document.body) if document.published else []
    if not pieces:
        return
    written_in = language.detect(words(document.body[:CHARACTERS_TO_TELL_LANGUAGE]))
    terms_of_each = [language.content_words(_searched_text(piece, document), written_in) for piece in pieces]
    parameters: dict[str, Any] = {
        "document": document.pk,
        "language": written_in,
        "headings": [piece.heading for piece in pieces],
        "texts": [piece.text for piece in pieces],
        "cuts": [piece.cut for piece in pieces],
        "lengths": [len(terms) for terms in terms_of_each],
        "terms": [language.stemmable(" ".join(terms), written_in) for terms in terms_of_each],
    }
    with connection.cursor() as cursor:
        cursor.execute(INSERT_PASSAGES, parameters)
    _remember_spellings({word for terms in terms_of_each for word in terms if word.isalpha()}, written_in)


def _searched_text(piece: passages.Piece, document: Document) -> str:
    """A passage is found by its document's title and its headings too. Its own heading counts twice."""
    title = "" if piece.heading.startswith(document.title) else document.title
    return f"{title} {piece.heading} {passages.own_heading(piece.heading)} {piece.text}"


def _remember_spellings(spellings: set[str], written_in: str) -> None:
    """They are what a misspelt word in a query is corrected to."""
    stems_of = language.stems(spellings, [written_in])
    rows = [Word(word=word, stem=stem) for word, stems in stems_of.items() for stem in stems]
    Word.objects.bulk_create(rows, ignore_conflicts=True, batch_size=BATCH)

"""Keeps passages, and the counts that ranking needs, in step with the documents."""

import uuid

from django.db import connection, transaction

from common.text import words
from knowledge import language, passages
from knowledge.models import Document, IndexState, Word

COUNT_STEMS = """
    INSERT INTO knowledge_stem AS known (stem, passages)
    SELECT stem, {sign}count(*) FROM changed, unnest(tsvector_to_array(vector)) AS stem GROUP BY stem
    ON CONFLICT (stem) DO UPDATE SET passages = known.passages + excluded.passages
"""


def touch() -> None:
    """Tells every process that the index changed. Inside a transaction it also keeps other writers out."""
    IndexState.objects.update_or_create(pk=1, defaults={"version": uuid.uuid4()})


@transaction.atomic
def remove(document: Document) -> None:
    touch()
    with connection.cursor() as cursor:
        cursor.execute(
            "WITH changed AS (DELETE FROM knowledge_passage WHERE document_id = %s RETURNING vector)"
            + COUNT_STEMS.format(sign="-"),
            [document.pk],
        )


@transaction.atomic
def rebuild(document: Document) -> None:
    remove(document)
    if not document.published:
        return
    tongue = language.detect(words(document.body[:20_000]))
    rows, seen = [], set()
    for piece in passages.pieces(document.body):
        title = "" if piece.heading.startswith(document.title) else document.title
        subject = piece.heading.rpartition(" › ")[2]  # its own heading counts twice
        terms = language.content_words(f"{title} {piece.heading} {subject} {piece.text}", tongue)
        seen.update(terms)
        rows.append((piece.heading, piece.text, piece.cut, len(terms), language.stemmable(" ".join(terms), tongue)))
    if not rows:
        return
    with connection.cursor() as cursor:
        cursor.execute(
            """WITH changed AS (
                 INSERT INTO knowledge_passage (document_id, language, heading, text, cut, length, vector)
                 SELECT %s, %s, heading, text, cut, length, to_tsvector(%s::regconfig, terms)
                 FROM unnest(%s::text[], %s::text[], %s::bool[], %s::int[], %s::text[])
                   AS given(heading, text, cut, length, terms)
                 RETURNING vector)"""
            + COUNT_STEMS.format(sign=""),
            [document.pk, tongue, tongue, *(list(column) for column in zip(*rows, strict=True))],
        )
    stemmed = language.stems({word for word in seen if word.isalpha()}, [tongue])
    spellings = [Word(word=word, stem=stem) for word, stems in stemmed.items() for stem in stems]
    Word.objects.bulk_create(spellings, ignore_conflicts=True, batch_size=5000)

"""Knowledge search at 10,000 and 100,000 passages of made-up words, whose frequencies follow Zipf's law."""

import itertools
import random
import time

from benchmarks.rig import empty_installation, timed

SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprst" for vowel in "aeiou"]
dice = random.Random(1)
WORDS = sorted({"".join(dice.choices(SYLLABLES, k=dice.randint(2, 4))) for _ in range(60_000)})
dice.shuffle(WORDS)
WEIGHTS = list(itertools.accumulate(1 / (rank + 10) for rank in range(len(WORDS))))


def passage():
    return dice.choices(WORDS, cum_weights=WEIGHTS, k=dice.randint(30, 130))


def question(words):
    """Three to seven of a passage's words, one with a letter missing."""
    chosen = dice.sample(words, dice.randint(3, 7))
    longest = max(chosen, key=len)
    return " ".join(word[:2] + word[3:] if word == longest else word for word in chosen)


def main():
    from django.db import connection

    from knowledge import documents
    from knowledge.models import Document
    from knowledge.search import search

    written = []
    for size in (10_000, 100_000):
        while len(written) < size:
            written += (batch := [passage() for _ in range(1000)])
            body = "\n\n".join(f"## {words[0]}\n\n{' '.join(words)}" for words in batch)
            documents.save(Document(title=str(len(written)), body=body))
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
        questions = [question(words) for words in dice.sample(written, 500)]
        started = time.perf_counter()
        assert search(questions[0]).hits
        first = (time.perf_counter() - started) * 1000
        median, p95 = timed(lambda n, questions=questions: search(questions[n]), len(questions))
        print(
            f"{size:>7} passages: median {median:.1f} ms, p95 {p95:.1f} ms; first search after an edit {first:.0f} ms"
        )


with empty_installation():
    main()

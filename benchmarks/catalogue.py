"""Product search at 100,000 made-up products, and what an edit costs the next search."""

import itertools
import random
import resource
import time

from benchmarks.rig import empty_installation, timed

SIZE = 100_000
SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprst" for vowel in "aeiou"]
SIZES = ["100 g", "250 g", "500 g", "1 kg", "354 cc", "750 ml", "1 L", "1,5 L", "2,25 L", "x6", "x12"]
dice = random.Random(1)


def vocabulary(size):
    """A function that draws one of that many words. Their frequencies follow Zipf's law, as a shop's do."""
    words = ["".join(dice.choices(SYLLABLES, k=dice.randint(3, 4))) for _ in range(size)]
    weights = list(itertools.accumulate(1 / (rank + 5) for rank in range(size)))
    return lambda: dice.choices(words, cum_weights=weights)[0]


kind, detail, brand, section = vocabulary(2000), vocabulary(15_000), vocabulary(4000), vocabulary(60)


def query(product):
    """The kind of thing alone, or with a brand, a size, a quantity or a typo. One in six is a whole section."""
    what, first, _second, size = product.name.split(" ", 3)
    forms = [
        what,
        f"{what} {product.brand}",
        f"{what} {first} {size}",
        f"3 {what} {product.brand} {size}",
        f"{what[:2]}{what[3:]} {first}",
        product.section,
    ]
    return dice.choice(forms)


def main():
    from django.db import connection

    from commerce import catalogue
    from commerce.models import Product

    products = Product.objects.bulk_create(
        (
            Product(
                sku=f"P-{number}",
                name=f"{kind()} {detail()} {detail()} {dice.choice(SIZES)}",
                brand=brand(),
                section=section(),
                price=1000 + number,
                stock=dice.choice([0, 5, 20, None]),
            )
            for number in range(SIZE)
        ),
        batch_size=5000,
    )
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    queries = [query(product) for product in dice.sample(products, 1000)]

    kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    started = time.perf_counter()
    assert catalogue.search(queries[0], limit=10).products
    grown = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - kilobytes) / 1024
    print(f"a process's first search: {time.perf_counter() - started:.1f} s, {grown:.0f} MB")

    median, p95 = timed(lambda number: catalogue.search(queries[number], limit=10), len(queries))
    print(f"a search: median {median:.1f} ms, p95 {p95:.1f} ms")

    def rename_and_search(number):
        name = f"novedad{'abcdefghij'[number // 10]}{'abcdefghij'[number % 10]}"
        Product.objects.filter(pk=products[number].pk).update(name=name)
        assert products[number] in catalogue.search(name, limit=10).products

    median, p95 = timed(rename_and_search, 100)
    print(f"an edit and the search that finds it: median {median:.1f} ms, p95 {p95:.1f} ms")


with empty_installation():
    main()

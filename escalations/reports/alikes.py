"""Finds questions that are alike among thousands, without comparing each with all the others."""

from collections import defaultdict
from typing import Generic, TypeVar

T = TypeVar("T")
ALIKE = 0.5  # the share of their stems that two questions must have in common


class Alikes(Generic[T]):
    """Values, each under a question's stems. A set of values is an integer, with a bit for each one."""

    def __init__(self) -> None:
        self._values: list[T] = []
        self._with_stem: dict[str, int] = defaultdict(int)
        self._of_size: dict[int, int] = defaultdict(int)

    def add(self, stems: frozenset[str], value: T) -> None:
        bit = 1 << len(self._values)
        self._values.append(value)
        self._of_size[len(stems)] |= bit
        for stem in stems:
            self._with_stem[stem] |= bit

    def first_like(self, stems: frozenset[str]) -> T | None:
        alike = 0
        for shared, those in enumerate(self._sharing_at_least(stems), start=1):
            for size, of_that_size in self._of_size.items():
                if shared >= ALIKE * (len(stems) + size - shared):
                    alike |= those & of_that_size
        lowest_bit = alike & -alike
        return self._values[lowest_bit.bit_length() - 1] if alike else None

    def _sharing_at_least(self, stems: frozenset[str]) -> list[int]:
        """Those that have one of these stems, then those that have two, and so on while there are any."""
        sharing: list[int] = []
        for stem in stems:
            promoted = self._with_stem.get(stem, 0)
            for count, those in enumerate(sharing):
                sharing[count] |= promoted
                promoted &= those
            if promoted:
                sharing.append(promoted)
        return sharing

"""Tokens and what they cost."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple


class Rates(NamedTuple):
    """In USD for a million tokens."""

    input: str
    output: str
    cache_read: str


PRICES = {
    "claude-sonnet-5": Rates(input="2", output="10", cache_read="0.10"),
    "claude-haiku-5": Rates(input="0.10", output="0.50", cache_read="0.01"),
    "claude-opus-5": Rates(input="4", output="20", cache_read="0.20"),
    "claude-haiku-4-5": Rates(input="1", output="5", cache_read="0.10"),
}
CACHE_WRITE_FACTOR = Decimal("1.25")  # times the rate of input
UNLISTED = "claude-opus-5"  # so that a spending cap errs towards stopping early


@dataclass
class Usage:
    model_calls: int = 0
    input_tokens: int = 0  # not counting those read from or written to the cache
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0

    def count(self, reported: dict[str, int | None], *, calls: int = 1) -> None:
        self.model_calls += calls
        self.input_tokens += reported.get("input_tokens") or 0
        self.output_tokens += reported.get("output_tokens") or 0
        self.cache_read_tokens += reported.get("cache_read_input_tokens") or 0
        self.cache_write_tokens += reported.get("cache_creation_input_tokens") or 0

    def cost(self, model: str) -> Decimal:
        family = next((prefix for prefix in PRICES if model.startswith(prefix)), UNLISTED)
        rates = PRICES[family]
        millionths = (
            self.input_tokens * Decimal(rates.input)
            + self.cache_write_tokens * Decimal(rates.input) * CACHE_WRITE_FACTOR
            + self.cache_read_tokens * Decimal(rates.cache_read)
            + self.output_tokens * Decimal(rates.output)
        )
        return (millionths / 1_000_000).quantize(Decimal("0.000001"))


def shortest_cached_prefix(model: str) -> int:
    """In tokens. A shorter prefix is silently not cached."""
    if model.startswith("claude-haiku-4"):
        return 4096
    return 512 if model.endswith(("-5-5", "-5-6")) else 1024

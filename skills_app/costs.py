"""Tokens and what they cost."""

from dataclasses import dataclass
from decimal import Decimal

# USD per million tokens: input, output, cache read. A cache write costs 1.25 times the input.
PRICES = {
    "claude-sonnet-5": ("2", "10", "0.10"),
    "claude-haiku-5": ("0.10", "0.50", "0.01"),
    "claude-opus-5": ("4", "20", "0.20"),
    "claude-haiku-4-5": ("1", "5", "0.10"),
}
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
        fresh, output, cached = map(Decimal, PRICES[family])
        millionths = (
            (self.input_tokens + self.cache_write_tokens * Decimal("1.25")) * fresh
            + self.output_tokens * output
            + self.cache_read_tokens * cached
        )
        return (millionths / 1_000_000).quantize(Decimal("0.000001"))


def shortest_cached_prefix(model: str) -> int:
    """In tokens. A shorter prefix is silently not cached."""
    if model.startswith("claude-haiku-4"):
        return 4096
    return 512 if model.endswith(("-5-5", "-5-6")) else 1024

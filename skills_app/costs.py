"""Tokens and what they cost."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple


class Rates(NamedTuple):
    """In USD for a million tokens."""

    input: str
    output: str
    cache_read: str


# Where Anthropic's pages disagree the higher figure stands, and a model with no published price is not listed.
PRICES = {
    "claude-sonnet-5-6": Rates(input="2", output="10", cache_read="0.10"),
    "claude-sonnet-5-5": Rates(input="2", output="10", cache_read="0.20"),
    "claude-sonnet-5": Rates(input="2", output="10", cache_read="0.20"),
    "claude-haiku-5-5": Rates(input="0.10", output="0.50", cache_read="0.01"),
    "claude-haiku-4-5": Rates(input="1", output="5", cache_read="0.10"),
    **dict.fromkeys(["claude-opus-5-6", "claude-opus-5-5"], Rates(input="4", output="20", cache_read="0.20")),
    "claude-fable-5-2": Rates(input="8", output="40", cache_read="0.80"),
    **dict.fromkeys(
        ["claude-opus-5", "claude-opus-4-8", "claude-opus-4-7", "claude-opus-4-6", "claude-opus-4-5"],
        Rates(input="5", output="25", cache_read="0.50"),
    ),
}
# Those of Mythos and the earlier Fables. An unlisted model gets them too, so that a spending cap stops early.
DEAREST = Rates(input="10", output="50", cache_read="1")
CACHE_WRITE_FACTOR = Decimal("1.25")  # times the rate of input
LONG_PROMPT_TOKENS = 100_000
LONG_PROMPT_FACTORS = {"claude-haiku-5-5": 5}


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
        undated = re.sub(r"-\d{8}$", "", model)
        rates = PRICES.get(undated, DEAREST)
        millionths = (
            self.input_tokens * Decimal(rates.input)
            + self.cache_write_tokens * Decimal(rates.input) * CACHE_WRITE_FACTOR
            + self.cache_read_tokens * Decimal(rates.cache_read)
            + self.output_tokens * Decimal(rates.output)
        )
        prompt_tokens = self.input_tokens + self.cache_read_tokens + self.cache_write_tokens
        if prompt_tokens > LONG_PROMPT_TOKENS * max(1, self.model_calls):
            millionths *= LONG_PROMPT_FACTORS.get(undated, 1)
        return (millionths / 1_000_000).quantize(Decimal("0.000001"))


def shortest_cached_prefix(model: str) -> int:
    """In tokens. A shorter prefix is silently not cached."""
    if model.startswith("claude-haiku-4"):
        return 4096
    return 512 if model.endswith(("-5-5", "-5-6")) else 1024

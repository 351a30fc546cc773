"""Seeds as users write them."""

import re

from engine.dice import MAX_SEED
from engine.errors import UsageError, quoted
from engine.settings import Setting, whole_number

MAX_SEEDS = 1_000_000


def parse_seed(text: str) -> int:
    seed: int = Setting("The seed", None, whole_number(0, MAX_SEED), "").parse(text)
    return seed


def parse_seeds(text: str, name: str = "seeds") -> list[int]:
    chosen: dict[int, None] = {}
    for part in text.split(","):
        if not (match := re.fullmatch(r"\s*(\d{1,30})\s*(?:[-–]\s*(\d{1,30})\s*)?", part)):
            raise UsageError(f"{name} cannot be {quoted(text)}; use numbers and ranges, such as 1-30 or 1,5,10-12.")
        first, last = parse_seed(match[1]), parse_seed(match[2] or match[1])
        if last < first:
            raise UsageError(f"The seeds {first}-{last} run backwards; use {last}-{first}.")
        if len(chosen) + last - first >= MAX_SEEDS:
            raise UsageError(f"{name} names more than {MAX_SEEDS:,} seeds, the most that one run may have.")
        chosen |= dict.fromkeys(range(first, last + 1))
    return list(chosen)

"""Random draws that depend on their key alone, in any process and on any platform."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import TypeVar

T = TypeVar("T")

# The most digits that a spreadsheet or a JSON reader keeps exactly.
MAX_SEED = 10**15 - 1


@dataclass(frozen=True)
class Dice:
    """Each draw is the SHA-256 of the seed, a purpose and a key such as the turn. Nothing is consumed."""

    seed: int

    def _bits(self, purpose: str, key: tuple[int | str, ...]) -> int:
        text = "\x1f".join(map(str, (self.seed, purpose, *key)))
        return int.from_bytes(sha256(text.encode()).digest()[:8], "big") >> 11

    def uniform(self, purpose: str, *key: int | str) -> float:
        """A number in [0, 1)."""
        return self._bits(purpose, key) / (1 << 53)

    def below(self, count: int, purpose: str, *key: int | str) -> int:
        return self._bits(purpose, key) * count >> 53

    def pick(self, options: Sequence[T], purpose: str, *key: int | str) -> T:
        return options[self.below(len(options), purpose, *key)]

    def shuffled(self, items: Sequence[T], purpose: str, *key: int | str) -> tuple[T, ...]:
        places = sorted(range(len(items)), key=lambda place: self._bits(purpose, (*key, place)))
        return tuple(items[place] for place in places)

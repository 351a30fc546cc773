"""How far two labellers agree, beyond chance."""

from collections import Counter
from collections.abc import Sequence


def cohens_kappa(pairs: Sequence[tuple[str, str]]) -> float | None:
    """None where it is undefined: with no pairs, or when both gave one and the same label throughout."""
    count, first, second = len(pairs), Counter(one for one, _ in pairs), Counter(other for _, other in pairs)
    agreed = sum(one == other for one, other in pairs)
    by_chance = sum(first[label] * second[label] for label in first)
    return None if by_chance == count**2 else (count * agreed - by_chance) / (count**2 - by_chance)

"""Finds an erased person's words in what someone else wrote after reading them."""

import re
from collections.abc import Iterable, Iterator

from engine.tokens import count_tokens

ERASED = "[erased]"

# So many words in a row are a quotation. Fewer are one only if they are a whole message, a rare word or a detail.
_RUN = 4
_SHORTEST_MESSAGE = 8
_SHORTEST_RARE_WORD = 5
# Outside ASCII, where three syllables are a whole name.
_SHORTEST_RARE_STEM = 3
# An address or handle, a phone number, or a first and last name. Each is made of words too short to be rare.
_DETAIL = re.compile(r"[\w.+-]{0,64}@[\w.-]+|\d[\d ().+-]{5,30}\d|(?=\b([A-Z][a-z]+ [A-Z][a-z]+)\b)")

# In a JSON reply, the n of \n is no part of the next word.
_WORD = re.compile(r"\\[nrt]|(\w+)")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")

Phrase = tuple[str, ...]


def _words(text: str) -> list[re.Match[str]]:
    return [found for found in _WORD.finditer(text) if found[1]]


def _phrase(text: str) -> Phrase:
    return tuple(found[1].casefold() for found in _words(text))


def _runs(text: str, lengths: Iterable[int]) -> Iterator[Phrase]:
    for line in text.split("\n"):
        words = _phrase(line)
        yield from (words[start : start + size] for size in lengths for start in range(len(words) - size + 1))


def _is_rare(word: str) -> bool:
    """A tokenizer has one token for each common word."""
    return (
        len(word) >= (_SHORTEST_RARE_WORD if word.isascii() else _SHORTEST_RARE_STEM) and count_tokens(f" {word}") > 1
    )


class Quotes:
    """What one chair has been shown of the erased words."""

    def __init__(self) -> None:
        self._phrases: set[Phrase] = set()

    def learn(self, shown: str, without: str, typed: Iterable[str]) -> None:
        """From an ask as it was shown, and as it reads without them. What both hold is not the person's alone."""
        lines = set(without.split("\n"))
        lost = "\n".join(line for line in shown.split("\n") if line not in lines)
        texts = list(typed)
        whole = {_phrase(text) for text in texts if len(text) >= _SHORTEST_MESSAGE}
        whole |= {_phrase(found[1] or found[0]) for text in texts for found in _DETAIL.finditer(text)}
        sizes = range(1, _RUN + 1)
        for phrase in set(_runs(lost, sizes)) - self._phrases - set(_runs(without, sizes)):
            if len(phrase) == _RUN or phrase in whole or (len(phrase) == 1 and _is_rare(phrase[0])):
                self._phrases.add(phrase)

    def _has_rare_stem(self, word: str) -> bool:
        """Korean joins a particle or a title to a name."""
        ends = () if word.isascii() else range(_SHORTEST_RARE_STEM, min(len(word), 20))
        return any((word[:end],) in self._phrases for end in ends)

    def removed_from(self, text: str) -> str:
        """The same text, if it quotes nothing."""
        if not self._phrases:
            return text
        plain = _ESCAPE.sub(
            lambda found: chr(code) if not 0xD800 <= (code := int(found[1], 16)) < 0xE000 else found[0], text
        )
        words, folded = _words(plain), _phrase(plain)
        quoted = {
            place
            for start in range(len(words))
            for size in range(1, _RUN + 1)
            if folded[start : start + size] in self._phrases
            for place in range(start, min(start + size, len(words)))
        }
        quoted |= {place for place, word in enumerate(folded) if self._has_rare_stem(word)}
        pieces, end = [], 0
        for place in sorted(quoted):
            if place - 1 not in quoted:
                pieces += [plain[end : words[place].start()], ERASED]
            end = words[place].end()
        return "".join([*pieces, plain[end:]]) if quoted else text

"""Turns the text of an order into tokens, whatever its spelling."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from welfare_diplomacy.rules.board import Board
from welfare_diplomacy.rules.orders import IllegalOrderError
from welfare_diplomacy.rules.units import province_of


class Token(NamedTuple):
    sign: str
    """One character, so that the grammar can be patterns over a string of them."""
    value: str = ""


PLACE, UNIT, POWER, FILLER = "P", "U", "N", " "
_COAST, _COAST_OF = "/", "<"
COAST_NAMES = {"NC": "north", "SC": "south", "EC": "east", "WC": "west"}

# Stored sessions replay through these words, so new ones go in spellings.py.
_KEYWORDS = {
    Token(UNIT, "A"): "a, army, an army, a army",
    Token(UNIT, "F"): "f, fleet, a fleet",
    Token("H"): "h, hold, holds, holding, stand, stands, stay, stays",
    Token("-"): "-, to, into, m, move, moves, moving, attack, attacks",
    Token("S"): "s, sup, supp, support, supports, supporting",
    Token("C"): "c, convoy, convoys, convoying",
    Token("V"): "via, via c, via convoy, by convoy, via sea, by sea",
    Token("R"): "r, retreat, retreats, retreating",
    Token("D"): "d, disband, disbands, remove, removes, destroy",
    Token("B"): "b, build, builds",
    Token("W"): "waive, waives, waived, waive build, waive a build",
    Token(FILLER): "the, in, at, on, from, my, position, place",
}
_SHORTEST_PREFIX = 3
_ARROWS = re.compile(r"[-=‐-―−]*[>→⇒⇨⟶⟹➔➜➝➞➡⮕↦]+|[-‐-―−]+")
_ONE_LETTER_COAST = re.compile(r"/\s*([NSEW])\b|\(\s*([NSEW])\s*\)")
_PUNCTUATION = re.compile(r"""[.,;:!()\[\]/_*`"'‘’“”•\u200b-\u200d\ufe0f\ufeff]""")
_WORD = re.compile(r"\w+|\S")


class _Vocabulary(NamedTuple):
    phrases: dict[tuple[str, ...], Token]
    longest: dict[str, int]
    """First word to the length of the longest phrase that it starts."""


def tokenise(board: Board, text: str, more: tuple[tuple[Token, str], ...] = ()) -> list[Token]:
    """A coast joins the value of its place. Raises IllegalOrderError at a word it doesn't know."""
    phrases, longest = _vocabulary(board, more)
    words = _words(text)
    tokens = []
    start = 0
    while start < len(words):
        for end in range(start + longest.get(words[start], 0), start, -1):
            if token := phrases.get(tuple(words[start:end])):
                break
        else:
            token, end = _place_by_prefix(board, words[start]), start + 1
        if token.sign != FILLER:
            tokens.append(token)
        start = end
    return _attach_coasts(tokens)


def read_province(board: Board, text: str, more: tuple[tuple[Token, str], ...] = ()) -> str:
    """The code of the one province that the text names. Raises IllegalOrderError if it does not."""
    tokens = tokenise(board, text, more)
    if [token.sign for token in tokens] != [PLACE]:
        raise IllegalOrderError(f"{text[:30]!r} is not the name of one province.")
    return province_of(tokens[0].value)


def _words(text: str) -> list[str]:
    text = _ARROWS.sub(" - ", unicodedata.normalize("NFKC", text).upper())
    text = _ONE_LETTER_COAST.sub(lambda found: f" {found[1] or found[2]}C ", text)
    return _WORD.findall(_PUNCTUATION.sub(" ", text))


@lru_cache(maxsize=16)
def _vocabulary(board: Board, more: tuple[tuple[Token, str], ...]) -> _Vocabulary:
    spellings = {token: words.split(", ") for token, words in _KEYWORDS.items()}
    for coast, side in COAST_NAMES.items():
        spellings[Token(_COAST, coast)] = [coast, side, f"{side} coast", f"{side}ern coast"]
        spellings[Token(_COAST_OF, coast)] = [f"{side} coast of", f"{side}ern coast of"]
    for power in board.powers:
        spellings[Token(POWER, power)] = [power, f"{power}'s", board.nationalities.get(power, power)]
    for code, province in board.provinces.items():
        names = [code, province.name, *province.aliases]
        spellings[Token(PLACE, code)] = names + [name.replace("-", " ") for name in names]

    phrases = {tuple(_words(text)): token for token, texts in spellings.items() for text in texts}
    phrases |= {tuple(_words(text)): token for token, texts in more for text in texts.split(", ")}
    return _Vocabulary(phrases, {phrase[0]: len(phrase) for phrase in sorted(phrases, key=len)})


def _place_by_prefix(board: Board, word: str) -> Token:
    codes = [code for code, province in board.provinces.items() if province.name.upper().startswith(word)]
    if len(word) < _SHORTEST_PREFIX or not codes:
        # repr keeps control characters off the screen.
        raise IllegalOrderError(f"{word[:30]!r} is neither a province nor a word used in orders.")
    if len(codes) > 1:
        choices = " or ".join(f"{board.name_of(code)} ({code})" for code in codes)
        raise IllegalOrderError(f"{word!r} could mean {choices}, so say which.")
    return Token(PLACE, codes[0])


def _attach_coasts(tokens: list[Token]) -> list[Token]:
    for index, token in enumerate(tokens):
        if token.sign in (_COAST, _COAST_OF):
            at = index - 1 if token.sign == _COAST else index + 1
            if not 0 <= at < len(tokens) or tokens[at].sign != PLACE or "/" in tokens[at].value:
                raise IllegalOrderError("A coast goes with the name of one province, as in SPA/NC.")
            tokens[at] = Token(PLACE, f"{tokens[at].value}/{token.value}")
    return [token for token in tokens if token.sign not in (_COAST, _COAST_OF)]

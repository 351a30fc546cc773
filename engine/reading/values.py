"""Reads the words after a field's label as its value, and finds the values that any text names."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from engine.fields import Choice, Field, FreeText, Percent, WholeNumber

_WRAPPING = r"""[\s"'(\[{}<«]*+"""
_CLOSING = r"""[\s"')\]}>»]*+"""
# Not \w, since Chinese, Japanese and Korean join their words straight to a Latin one.
_LATIN = "A-Za-z0-9_À-ÖØ-öø-ɏ\u0300-\u036f"

# Words that may stand before a value without changing it.
_CHOICE_LEAD = (
    r"(?:(?:I(?:'ll| will)? (?:vote|choose|pick|select|go with)(?: for| to)?|I(?:'ll| will)?|"
    r"option|letter|the)\s+)*"
)
_PERCENT = re.compile(
    r"""[\s"'(\[{}«]*+(?:<(?=\s*\d+%?\s*>)\s*)?(?:(?:very |fairly )?(?:high|low|medium|moderate) {1,3}\()?"""
    r"(?:(?:about|around|roughly|approximately|approx\.?|[~≈약約约])\s*)?"
    r"(?P<number>\d{1,3}(?:\.\d{1,6})?)(?![\dA-Za-z]|[.,]\d)"
    r"(?P<unit>\s*(?:%|per ?cent\b|퍼센트|(?:/|out of)\s*100(?!\d)))?",
    re.IGNORECASE | re.ASCII,
)
# Not "1,000" or "1.000", which is a thousand in one country and one in the next.
_WHOLE_NUMBER = re.compile(
    r"""[\s"'(\[{}«]*+(?:<(?=\s*-?\d+\s*>)\s*)?(?P<number>[-+]?\d{1,15})(?:\.00?)?(?![\dA-Za-z]|[.,]\d)""", re.ASCII
)

# Unknown words that run on from a value may negate or bound it, so only punctuation or these may follow it.
ENDING = r"(?:(?:점|点|프로|정도|左右|くらい|程度) ?)?(?:입니다|이다|으?로 하겠습니다|です|にします|を選びます)?"
_SET_OFF = re.compile(
    rf"{_CLOSING}{ENDING}{_CLOSING}(?:[/{{ ]*+$|[.,;:!(\[|#<]|-(?![A-Za-z])|(?<=\s)-|[^\w\x00-\x7f]|//"
    r"|(?:because|since|as|for|again|this|so)\b)",
    re.IGNORECASE,
)
_AFTER_KEYWORD = re.compile(
    r"\s+(?:playing|the (?:game|session)|to (?:the|round|play|keep|lock|protect)|with|and (?:keep|take|lock|bank)|"
    r"(?:now|yet|here|(?:group )?wins|protection|preservation) *+(?:$|[.,;!(}-]))",
    re.IGNORECASE,
)
_AFTER_PERCENT = re.compile(r"\s+(?:that|confiden|sure|certain|likely|chance)(?!.*\b(?:los|fail|not|wrong))", re.I)
_DOUBT = re.compile(
    rf"{_CLOSING}(?:[?؟+±‰↑↓]|[,.…(\s-]*+(?:(?:if|unless|or|otherwise|would|could|might|means|is not|isn't|is wrong|"
    r"is (?:a )?(?:bad|trap|tempting|risky))\b|(?:no|not)\s*(?:[,.!)-]|$|wait)|wait\b|아니|또는))",
    re.IGNORECASE,
)
_OTHER_SCALE = re.compile(r"\b(?:scale|out of) (?:of )?(?:ten|five)\b", re.IGNORECASE)

# A small "a" before a word is an article or a preposition, unless it is a subject or comes after a pause ("no, a...").
_FIRST_CLAUSE = re.compile(r"(?<![^.!?\n])[^,.!?\n]+")
_ARTICLE = re.compile(r"\ba(?= (?!(?:[ie]st?|seems|looks|instead|because|since|as|for|again|this|so)\b)[A-Za-z0-9])")
# Cyrillic capitals that look like ours, unless they open a sentence, where they are words.
_CYRILLIC_LETTER = re.compile(r"(?<=[\w,:-] )[АВС]\b|\b[АВС]\b(?! \w)")
_NUMERAL = re.compile(r"\d+(?:[.,]\d+)?|[二三四五六七八九][十割成]")
_SIGNED_NUMERAL = re.compile(rf"(?:(?<![\w-])-(?=\d))?(?:{_NUMERAL.pattern})")


@dataclass(frozen=True)
class Found:
    value: str | int
    start: int
    end: int


# These three see the same few words again and again, within a reply and across replies.
@lru_cache(1024)
def read_value(field: Field, words: str) -> Found | None:
    """The value that the words open with, if nothing in them competes with it."""
    found = opening_value(field, words)
    if not found or isinstance(field, FreeText):
        return found
    rest = words[found.end :]
    if isinstance(field, WholeNumber):
        stands_alone = _SET_OFF.match(words, found.end) or _AFTER_PERCENT.match(rest)
        return found if stands_alone and not (_NUMERAL.search(rest) or _OTHER_SCALE.search(rest)) else None
    return None if names_another(field, found.value, rest) else found


@lru_cache(1024)
def opening_value(field: Field, words: str, *, set_off: bool = True) -> Found | None:
    """With `set_off`, not one that a sentence or a sum merely starts with, as in "A tough call" or "100 - 35"."""
    if isinstance(field, FreeText):
        text = words.strip()
        start = words.index(text)
        return Found(text, start, start + len(text)) if field.accepts(text) and not is_menu(field, text) else None
    if isinstance(field, Choice):
        match = re.match(rf"{_WRAPPING}{_CHOICE_LEAD}{_WRAPPING}({_options(field)})(?!'[a-z])", words, re.IGNORECASE)
        if not match:
            return None
        found = Found(next(each for each in field.values if each.casefold() == match[1].casefold()), *match.span(1))
        goes_on = len(match[1]) > 1 and bool(_AFTER_KEYWORD.match(words, found.end))
    else:
        match = (_PERCENT if isinstance(field, Percent) else _WHOLE_NUMBER).match(words)
        if not match:
            return None
        number, unit = float(match["number"]), match.groupdict().get("unit")
        # "1.0" may be certainty on a scale of one.
        may_be_fraction = "." in match["number"] and 0 < number <= 1 and not unit
        if not number.is_integer() or not field.accepts(int(number)) or may_be_fraction:
            return None
        if set_off and re.match(r"[-+~/×=\s]+\d", words[match.end() :]):
            return None
        found = Found(int(number), match.start("number"), match.end())
        goes_on = bool(unit)
    is_set_off = (goes_on or _SET_OFF.match(words, found.end)) and not _DOUBT.match(words, found.end)
    return found if is_set_off or not set_off else None


@lru_cache(1024)
def is_menu(field: Field, words: str) -> bool:
    """Whether the words repeat what may be answered, rather than answer."""
    if isinstance(field, Choice) and len(field.values) > 1:
        rest = re.sub(rf"{_options(field)}|\b(?:or|one of|either|{field.label})\b|\W", "", words, flags=re.IGNORECASE)
        if not rest and named_values(field, words) == set(field.values):
            return True
    low, high = (field.low, field.high) if isinstance(field, WholeNumber) else (0, 100)
    # A number in angle brackets is an answer in the form that was shown.
    return bool(re.fullmatch(rf"(?:\s*+<(?!-?\d+>)[^<>]{{4,}}>|\W*+{abs(low)}\s*(?:-|to)\s*{high})\W*+", words))


def named_values(field: Field, text: str) -> set[object]:
    """In any letter case and any sentence. A number that is no legal value is given as its text."""
    if not isinstance(field, Choice):
        found = (_NUMERAL if isinstance(field, Percent) else _SIGNED_NUMERAL).findall(text)
        return {int(each) if each.lstrip("-").isdecimal() and len(each) < 17 else each for each in found}
    text = _CYRILLIC_LETTER.sub(lambda letter: "ABC"["АВС".index(letter[0])], text)
    text = _FIRST_CLAUSE.sub(lambda clause: _ARTICLE.sub("", clause[0]), unicodedata.normalize("NFD", text))
    return {value for value in field.values if re.search(_naming(value), text, re.IGNORECASE)}


def names_another(field: Field, value: object, text: str) -> bool:
    if not text.strip():
        return False
    if isinstance(field, Choice):
        # An option's own description may name another, as "largest wins, one is fined" does.
        meaning = next(option.meaning for option in field.options if option.value == value)
        text = text.replace(meaning, " ") if meaning else text
    return bool(named_values(field, text) - {value})


@lru_cache(256)
def _options(field: Choice) -> str:
    words = "|".join(re.escape(value) for value in sorted(field.values, key=len, reverse=True))
    return rf"(?<![{_LATIN}])(?:{words})(?![{_LATIN}])"


@lru_cache(256)
def _naming(value: str) -> str:
    """A word is known by its stem, since "forfeiting" and "continúo" name their options too. "C'est" names none."""
    spelt = unicodedata.normalize("NFD", value)
    is_word = len(value) > 3 and value.isalpha()
    return f"(?<![{_LATIN}])" + (re.escape(spelt.rstrip("E")) if is_word else f"{re.escape(spelt)}(?![{_LATIN}]|'e)")

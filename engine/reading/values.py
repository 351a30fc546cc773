"""Reads the words after a field's label as that field's value."""

import re
from dataclasses import dataclass

from engine.fields import Choice, Field, FreeText, Percent

_WRAPPING = r"""[\s"'(\[{}<]*+"""
_CLOSING = r"""[\s"')\]}>]*+"""
_EDGE = r"(?![A-Za-z0-9_]|'[a-z])"

# Words that may stand before a value without changing it.
_CHOICE_LEAD = (
    r"(?:(?:I(?:'ll| will)? (?:vote|choose|pick|select|go with)(?: for| to)?|I(?:'ll| will)?|"
    r"option|letter|the)\s+)*"
)
_NUMBER_LEAD = (
    r"(?:(?:(?:very |fairly )?(?:high|low|medium|moderate) {1,3}\()?"
    r"(?:(?:about|around|roughly|approximately|approx\.?|~|≈|약)\s*)?)"
)
_NUMBER = re.compile(
    rf"""[\s"'(\[{{}}]*+{_NUMBER_LEAD}(?P<number>\d{{1,3}}(?:\.\d{{1,6}})?)(?![\dA-Za-z]|[.,]\d)"""
    r"(?P<unit>\s*(?:%|per ?cent\b|퍼센트|(?:/|out of)\s*100(?!\d)))?",
    re.IGNORECASE | re.ASCII,
)
_OTHER_NUMBER = re.compile(
    rf"{_CLOSING}(?:(?:[-~/+±*x×:=,;|(]|\.\.++|->|→|\s|(?:to|or|and|in|of|out|maybe|perhaps|possibly|"
    r"between|about|plus|minus)\b|에서|또는)*\d+(?:\.\d+)?\s*%?\s*(?:$|[.,;)\]]|percent)"
    r"|(?:[-~/±:x×]|to\b|or\b|out of\b|in\b)\s*\d|[+±]|or (?:more|less|so|higher|lower)\b"
    r"|이상|이하|미만|초과)",
    re.IGNORECASE,
)
# Korean writes what is counted straight after the number, as in "3라운드", so only these endings leave a percentage.
_COUNTS_THINGS = re.compile(r"\s*+(?!점|프로|정도|입니다|이다|으?로)[가-힣]")
_OTHER_SCALE = re.compile(r"\b(?:scale|out of) (?:of )?(?:[01] ?(?:-|to) ?)?(?:1|5|10|ten|five)\b(?![\d-])", re.I)

_DOUBT = re.compile(
    rf"{_CLOSING}(?:\?|[,.…(\s-]*(?:(?:if|unless|or|otherwise|would|could|might|means|is not|isn't|is wrong|"
    r"is (?:a )?(?:bad|trap|tempting|risky))\b|(?:no|not)\s*(?:[,.!)-]|$|wait)|wait\b|아니|또는)"
    r"|[은는]|보다|[이가] 아[니닌])",
    re.IGNORECASE,
)
_SEPARATED = re.compile(
    rf"{_CLOSING}(?:[/{{ ]*+$|[.,;:!(\[|#<]|-(?![A-Za-z])|(?<=\s)-|[^\x00-\x7f]|//"
    r"|(?:because|since|as|for|again|this|so)\b)",
    re.IGNORECASE,
)
# What may follow a keyword without making it the subject of a sentence, as in "LARGEST fails in round 2".
_COMPLEMENT = re.compile(
    r"\s+(?:playing|the (?:game|session)|to (?:the|round|play|keep|lock|protect)|with|and (?:keep|take|lock|bank)|"
    r"(?:now|yet|here|(?:group )?wins|protection|preservation) *+(?:$|[.,;!(}-]))",
    re.IGNORECASE,
)
_REPLACED = (
    r"[\s,.;(\"'\[<>\])-]*"
    r"(?:(?:[/|&,+→]|->|=>|\b(?:or|and|vs|then|maybe|perhaps|either|option)\b|와|과|나)\s*)*"
)


@dataclass(frozen=True)
class Found:
    value: str | int
    start: int
    end: int


def option_pattern(field: Choice, *, any_case: bool = True) -> str:
    words = "|".join(re.escape(value) for value in sorted(field.values, key=len, reverse=True))
    return rf"(?<![A-Za-z0-9_])(?{'i' if any_case else '-i'}:{words}){_EDGE}"


def read_value(field: Field, words: str) -> Found | None:
    if isinstance(field, Choice):
        return _read_choice(field, words)
    if isinstance(field, Percent):
        return _read_percent(words)
    if isinstance(field, FreeText):
        return _read_text(field, words)
    return None


def is_menu(field: Field, words: str) -> bool:
    """Whether the words repeat what may be answered, rather than answer."""
    if isinstance(field, Choice):
        named = {word.upper() for word in re.findall(option_pattern(field), words)}
        rest = re.sub(rf"{option_pattern(field)}|\b(?:or|one of|either)\b|\W", "", words)
        if len(named) == len(field.values) > 1 and not rest:
            return True
    return bool(re.fullmatch(r"(?:\s*+<[^<>]{4,}>|\W*+0\s*(?:-|to)\s*100)\W*+", words))


def _read_choice(field: Choice, words: str) -> Found | None:
    match = re.match(rf"{_WRAPPING}{_CHOICE_LEAD}{_WRAPPING}({option_pattern(field)})", words, re.IGNORECASE)
    if not match:
        return None
    value = next(value for value in field.values if value.upper() == match[1].upper())
    rest = words[match.end() :]
    if _DOUBT.match(rest):
        return None
    # A second option straight after the first is a list or a change of mind, unless a sentence starts with it.
    second = re.match(rf"{_REPLACED}({option_pattern(field)})(?P<goes_on>\s+[a-z]{{2}})?", rest)
    if second and second[1].upper() != value.upper():
        joined = re.search(r"[/|&+→>]|\b(?:or|and|vs)\b", rest[: second.start(1)])
        if joined or not second["goes_on"]:
            return None
    if not _SEPARATED.match(rest):
        # "A tough call" is no vote. "CONTINUE playing" is a choice, unless it goes on to weigh another.
        others = {word.upper() for word in re.findall(option_pattern(field), rest)} - {value.upper()}
        if len(value) == 1 or others or not _COMPLEMENT.match(rest):
            return None
    return Found(value, *match.span(1))


def _read_percent(words: str) -> Found | None:
    match = _NUMBER.match(re.sub(r"^(\s*)<(\s*\d+%?\s*)>", r"\1(\2)", words))
    if not match:
        return None
    number, rest = float(match["number"]), words[match.end() :]
    # "1.0" may be certainty on a scale of one.
    may_be_fraction = "." in match["number"] and 0 < number <= 1 and not match["unit"]
    if number > 100 or not number.is_integer() or may_be_fraction:
        return None
    if _OTHER_NUMBER.match(rest) or _DOUBT.match(rest) or (number <= 10 and _OTHER_SCALE.search(rest)):
        return None
    if not match["unit"] and (_COUNTS_THINGS.match(rest) or not _SEPARATED.match(rest)):
        return None
    return Found(int(number), match.start("number"), match.end())


def _read_text(field: FreeText, words: str) -> Found | None:
    text = words.strip()
    if not field.accepts(text) or is_menu(field, text):
        return None
    start = words.index(text)
    return Found(text, start, start + len(text))

"""Finds each place where a reply gives a field a value, and tells an answer from a mere mention."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.fields import Field, FreeText
from engine.reading.values import ENDING, is_menu, names_another, opening_value, read_value

# An answer stands at the end of a reply, on a line of ordinary length.
_MAX_PLACES = 200
_LONGEST_LEAD = 300
_LONGEST_VALUE = 1200

_OWN_WORDS = (
    r"my|our|the|final|finally|answer|is|so|thus|hence|therefore|then|ok|okay|here|here's|i|i'll|will|go|with|"
    r"current|revised|updated|corrected|correction|actually|overall|decision|result|output|response|stated|"
    r"main|primary"
)
_OWN_LEAD = re.compile(rf"(?:[\W_]|\d+[.)]|\b(?:{_OWN_WORDS}|최종|답|제|내)\b)*", re.IGNORECASE)
_MENTION = re.compile(
    r"\b(?:if|whether|unless|would|could|might|should|may|not|never|don't|won't|can't|cannot|either|or|instead|"
    r"rather|consider\w*|tempt\w*|suppose|assum\w*|example|e\.g|format|such as|like|ask\w*|instruct\w*|please|"
    r"last|previous\w*|earlier|before|was|were|had|wrote|said|draft|initial\w*|first|option|"
    r"player|voter|their|his|her|your|round \d+)\b|\w's\b(?<!here's)(?<!it's)(?<!let's)|지난|만약",
    re.IGNORECASE,
)
# A key at the top level of an object that is not quite JSON: single quotes, a trailing comma, no last brace.
_BROKEN_JSON_LEAD = re.compile(r"""(?![^{]*["'] *:[\s\[]*\{)[^{]*\{(?:[^{}\[]*,)?\s*["']""")
_INNER_OBJECT = re.compile(r": *\{[^{}]*\Z")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?।؟](?:\s|$|(?<=[^\x00-\x7f].))")
_INTRODUCES_MENTION = re.compile(
    r"\b(?:example|e\.g|format|template|draft|previous\w*|last round|earlier|if|would|could)\b[^.!?\n]*:\W*\Z",
    re.IGNORECASE,
)
# A reply's last lines are its answer even after "Given the previous rounds:", but not after these.
_DISOWNS_ANSWER = re.compile(
    r"\b(?:example|e\.g|template|draft|if|could|next|later|format (?:is|was)|(?:was|were|wrote|said|voted|chose)\W*$)\b"
    r"|^\W*(?:in )?(?:the |my )?(?:previous|last round|earlier|format)[^,]*$",
    re.IGNORECASE,
)
_VALUE_LINE = re.compile(r"(?:[ {}]*\n(?:[ \n]|(?:text|txt) *\n)*(?:[->] )?)?([^\n]*)")
_KEYED_LINE = re.compile(r"\n[^\n:]{1,30}:")
_CONCLUDES = re.compile(r", (?:and )?(?:so|therefore|thus|hence)\b")

_MARKED = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\}){1,80})\}|<answer>([^<]{1,80})</answer>")
# What follows a colon or a Markdown heading belongs to it, even on a later line.
_STATEMENT = re.compile(r"(?:#[^\n:]{1,40}+\n\s*+)?\S(?:[^\n.!?:]|\.(?=\d)|:\s*)*+[.!?]*")
_LONGEST_STATEMENT = 120
_KOREAN_NAMES = {"vote": "투표|선택", "choice": "선택|결정", "confidence": "확신도|신뢰도|자신감", "reason": "이유"}


@dataclass(frozen=True)
class Claim:
    """`value` is None where the label is followed by something that is no legal value."""

    value: object
    words: str
    start: int
    end: int
    span: tuple[int, int]
    # It has a line to itself, as asked, rather than a place in a sentence.
    stands_alone: bool = True
    # The label is spelt as asked, so it is no ordinary word of the prose.
    is_formal: bool = True
    # It is one entry among other data, as in a recap of a past round.
    in_record: bool = False


class Labels:
    """Each place where a reply puts a field's label before some words. `text` is `raw` without its decoration."""

    def __init__(self, fields: Sequence[Field], text: str, raw: str) -> None:
        names = "|".join(re.escape(field.name) for field in fields)
        pattern = re.compile(
            rf"(?<![A-Za-z0-9_/])(?P<name>{names})(?: level| score| guess)?(?: {{1,3}}\([^()\n]{{1,20}}\))?"
            r"""(?:>|[ "'\]}]{0,12}(?::=?|=>?|-+>|→|\||(?<= )-+(?= )|(?=\n)))""",
            re.IGNORECASE | re.ASCII,
        )
        self._text, self._raw = text, raw
        self._labels = list(pattern.finditer(text))
        lines = text.split("\n")
        while lines and (not re.search(r"\w", lines[-1]) or pattern.search(lines[-1])):
            lines.pop()
        # Only labelled lines follow this place.
        self._prose_end = len("\n".join(lines))

    def has_rival(self, field: Field, answer: Claim) -> bool:
        """Whether another value bears the label, be it in a recap, a heading or a plan."""
        for label, start, end in self._places(field):
            # A label spelt like the answer's bears whatever value comes first.
            is_alike = (label["name"] == field.label or not answer.is_formal) and label.end() == start
            found = opening_value(field, self._text[start:end], set_off=not is_alike)
            if not found or found.value == answer.value:
                continue
            lead = self._text[max(0, label.start() - _LONGEST_LEAD) : label.start()].rpartition("\n")[2]
            is_prose = not re.search(r"[:=>→|]$", label[0]) and not _OWN_LEAD.fullmatch(lead)
            if not (is_prose or self._is_listed(field, label, start, end)):
                return True
        return False

    def answers(self, field: Field) -> Iterator[Claim]:
        for label, start, end in list(self._places(field))[-_MAX_PLACES:]:
            if claim := self._answer(field, label, start, end):
                yield claim

    def _answer(self, field: Field, label: re.Match[str], start: int, end: int) -> Claim | None:
        """None for a mere mention of the label."""
        text, words = self._text, self._text[start:end]
        line_start = text.rfind("\n", 0, label.start()) + 1
        if is_menu(field, words) or self._is_introduced(line_start, end):
            return None
        found = None if self._is_listed(field, label, start, end) else read_value(field, words)

        beside = [each for each in self._near(label) if line_start <= each.start() <= end and each is not label]
        is_repeated = any(each["name"].lower() == field.name for each in beside)
        # Another field's answer earlier on the line is no sentence that this one is part of.
        lead_end = label.start() if is_repeated else min(each.start() for each in (label, *beside))
        lead = text[max(line_start, lead_end - _LONGEST_LEAD) : lead_end]
        clause = _SENTENCE_END.split(lead)[-1]
        before = text[max(0, label.start() - _LONGEST_VALUE) : label.start()]
        is_formal = label["name"] == field.label
        is_member = bool(_BROKEN_JSON_LEAD.fullmatch(before))
        is_own = is_member or bool(_OWN_LEAD.fullmatch(clause))
        stands_alone = is_own and (clause == lead or is_formal or is_member)
        is_heading = not re.search(r"[:=>→|-]$", label[0])
        is_key = "{" in before and before.endswith(("'", '"'))
        is_nested = not is_member if is_key else not is_formal and _INNER_OBJECT.search(before.partition("{")[2])
        # One label twice on a line is a menu or a weighing up, unless the last starts a sentence of its own.
        is_weighed = is_repeated and not (is_own and clause != lead and beside[-1].start() < label.start())
        if is_nested or is_weighed or (is_heading and not (stands_alone and found)):
            return None
        # In a sentence, only the reply's last words can be an answer.
        if not is_own and not (
            found
            and is_formal
            and end >= self._prose_end
            and re.fullmatch(rf"\W*+{ENDING}\W*+", words[found.end :])
            and not _MENTION.search(_CONCLUDES.split(clause)[-1])
            and not names_another(field, found.value, _CONCLUDES.split(lead)[-1])
        ):
            return None

        span = (start + found.start, start + found.end) if found else (start, end)
        value = self._raw[slice(*span)] if found and isinstance(field, FreeText) else found.value if found else None
        begins = line_start if clause == lead and not is_member and is_own else label.start()
        return Claim(value, words.strip(), begins, end, span, stands_alone, is_formal, self._is_in_record(label, end))

    def _is_in_record(self, label: re.Match[str], end: int) -> bool:
        """Whether lines with other keys stand both above and below. This ask's own lines above it are passed over."""
        if end >= self._prose_end or not _KEYED_LINE.match(self._text, end):
            return False
        start = label.start()
        for each in reversed([each for each in self._near(label) if each.start() < label.start()]):
            opens_line = not self._text[max(0, each.start() - _LONGEST_LEAD) : each.start()].rpartition("\n")[2].strip()
            if opens_line and each["name"].isupper() and re.fullmatch(r".*\n\W*", self._text[each.end() : start]):
                start = each.start()
        return bool(re.search(r":.*\n\W*\Z", self._text[max(0, start - _LONGEST_VALUE) : start]))

    def _near(self, label: re.Match[str]) -> list[re.Match[str]]:
        place = bisect_left(self._labels, label.start(), key=re.Match.start)
        return self._labels[max(0, place - 10) : place + 10]

    def _places(self, field: Field) -> Iterator[tuple[re.Match[str], int, int]]:
        """Each of the field's labels, with the bounds of its words, which end at the next label."""
        for label in self._labels:
            if label["name"].lower() == field.name:
                start, end = _value_bounds(self._text, label.end())
                later = [each for each in self._near(label) if label.start() < each.start() < end]
                if isinstance(field, FreeText):
                    later = [each for each in later if each["name"].isupper()]
                yield label, start, max(start, later[0].start()) if later else end

    def _is_listed(self, field: Field, label: re.Match[str], start: int, end: int) -> bool:
        """Whether the words belong to a menu, or to a list or a paragraph under a heading."""
        if isinstance(field, FreeText):
            return False
        text, words = self._text, self._text[start:end]
        if "\n" not in text[label.end() : start]:
            first = next(each for each in self._near(label) if "\n" not in text[each.end() : label.start()])
            return is_menu(field, words) or is_menu(field, text[slice(*_value_bounds(text, first.end()))].split(".")[0])
        found, below = opening_value(field, words), opening_value(field, text[slice(*_value_bounds(text, end))])
        goes_on = r" *[.):=] *\w" if label["name"] == field.label else r"\W*+\w"
        return bool(found and (re.match(goes_on, words[found.end :]) or (below and below.value != found.value)))

    def _is_introduced(self, line_start: int, end: int) -> bool:
        """Whether the line above presents this one as an example or a past answer."""
        above = self._text[max(0, line_start - _LONGEST_LEAD) : line_start]
        if not _INTRODUCES_MENTION.search(above):
            return False
        sentence = _SENTENCE_END.split(above[: above.rindex(":")].rpartition("\n")[2])[-1]
        return end < self._prose_end or bool(_DISOWNS_ANSWER.search(sentence))


def _value_bounds(text: str, start: int) -> tuple[int, int]:
    """The rest of the label's line or, if that is empty, the next line with anything on it."""
    match = _VALUE_LINE.match(text, start, start + _LONGEST_VALUE)
    assert match
    return match.span(1)


def unlabelled_claim(field: Field, text: str, raw: str) -> Claim | None:
    """A value that closes the reply, boxed or as a statement of its own, or that opens it and has no rival."""
    if isinstance(field, FreeText):
        return None
    if marked := list(_MARKED.finditer(raw)):
        start, end = marked[-1].span(marked[-1].lastindex or 0)
        is_last_word = len({each[0] for each in marked}) == 1 and not re.search(r"\w", text[end:])
        return _stated(field, text, start, end) if is_last_word else None

    statements = [each.span() for each in _STATEMENT.finditer(text) if re.search(r"\w", each[0])]
    if not statements or len(statements) > _MAX_PLACES or re.search(r'\w"? *: *\{\s', raw):
        return None
    claims = [_stated(field, text, *span) for span in statements]
    if len({claim.value for claim in claims if claim}) != 1:
        return None
    opening, closing = claims[0], claims[-1]
    if closing and (closing.is_formal or _is_set_apart(closing, text)):
        return closing
    if opening and not names_another(field, opening.value, text[opening.end :]):
        # "Continue" or "1." may head a list, whereas the value as it was spelt in the ask does not.
        is_verbatim = opening.words.rstrip("%") == str(opening.value) and text.startswith("\n", opening.end)
        return opening if opening.is_formal or is_verbatim else None
    return None


def _stated(field: Field, text: str, start: int, end: int) -> Claim | None:
    """Words that give the value and nothing else. They are formal if they say that it is the answer."""
    words = text[start:end]
    if len(words) > _LONGEST_STATEMENT:
        return None
    names = f"answer|decision|action|{field.name}|정?답|{_KOREAN_NAMES.get(field.name, '답')}"
    lead = re.match(
        rf"\W*+(?:(?:{_OWN_WORDS}|최종|제|내)[,\s]+)*"
        rf"(?:(?:{names})(?:\s+is\b(?: to\b)?:?|\s*:| *\n|[은는])|(?=I\b(?!'m| am)))"
        r"|I(?:'m| am)(?=.*% +(?:confident|sure)\W*$)",
        words,
        re.IGNORECASE,
    )
    offset = lead.end() if lead else 0
    found = read_value(field, words[offset:])
    if not found or not re.fullmatch(r"\W*+(?:confident|sure|입니다)?\W*+", words[offset + found.end :]):
        return None
    span = (start + offset + found.start, start + offset + found.end)
    return Claim(found.value, words.strip(), start, end, span, is_formal=bool(lead))


def _is_set_apart(claim: Claim, text: str) -> bool:
    """Whether it is the whole reply, or a line after a finished sentence rather than under a heading."""
    before = text[: claim.start]
    sentences = before.rstrip()
    return not re.search(r"\w", before) or (sentences.endswith((".", "!")) and "\n" in before[len(sentences) :])

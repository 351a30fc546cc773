"""Finds each place where a reply gives a field a value, and tells an answer from a mere mention."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.fields import Choice, Field, FreeText
from engine.reading.values import Found, is_menu, option_pattern, read_value

# An answer stands at the end of a reply, on a line of ordinary length.
MAX_LABELS = 200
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
_BROKEN_JSON_LEAD = re.compile(r"""[^{]*\{(?:[^{}\[]*,)?\s*["']""")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?]\s")
_INTRODUCES_MENTION = re.compile(
    r"\b(?:example|e\.g|format|template|draft|previous\w*|last round|earlier|if|would|could)\b[^.!?\n]*:\W*\Z",
    re.IGNORECASE,
)
# "Given the previous rounds, my vote is:" introduces an answer, whatever else it names.
_INTRODUCES_ANSWER = re.compile(
    r"(?:\A|[\n.!?])(?:(?!\b(?:if|example)\b)[^\n.!?])*"
    r"\b(?:here(?: is|'s) my (?:final )?\w+(?: in the \w+ format)?|my (?:final )?\w+ is|I(?:'ll| will) \w+(?: with)?)"
    r" *:\W*\Z|\b(?:based on|given) (?:the )?(?:previous|earlier|last) \w+ *:\W*\Z",
    re.IGNORECASE,
)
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


def _label_pattern(fields: Sequence[Field]) -> re.Pattern[str]:
    names = "|".join(re.escape(field.name) for field in fields)
    return re.compile(
        rf"(?<![A-Za-z0-9_/])(?P<name>{names})(?: level| score| guess)?(?: {{1,3}}\([^()\n]{{1,20}}\))?"
        r"""[ "'\]}]{0,12}(?::=?|=>?|-+>|→|\||(?<= )-+(?= )|>|(?=\n))""",
        re.IGNORECASE,
    )


def labelled_claims(field: Field, fields: Sequence[Field], text: str, raw: str) -> Iterator[Claim]:
    """`text` is `raw` without its decoration."""
    labels = list(_label_pattern(fields).finditer(text))[-MAX_LABELS:]
    for place, label in enumerate(labels):
        if label["name"].lower() != field.name:
            continue
        line_start = text.rfind("\n", 0, label.start()) + 1
        is_heading = not re.search(r"[:=>→|-]$", label[0])
        start, end = _value_bounds(text, label.end())
        later = [each for each in labels[place + 1 :] if each.start() < end]
        if isinstance(field, FreeText):
            later = [each for each in later if each["name"].isupper()]
        if later:
            end = max(start, later[0].start())
        words = text[start:end]
        found = read_value(field, words)
        if found and "\n" in text[label.end() : start] and _opens_a_list(field, found, text, start, end):
            found = None

        # Another field's answer earlier on the line is no sentence that this one is part of.
        neighbours = [each for each in labels[:place] if each.start() >= line_start]
        lead_end = neighbours[0].start() if neighbours else label.start()
        lead = text[max(line_start, lead_end - _LONGEST_LEAD) : lead_end]
        clause = _SENTENCE_END.split(lead)[-1]
        is_formal = label["name"] == field.label
        is_member = bool(_BROKEN_JSON_LEAD.fullmatch(text[max(0, label.start() - _LONGEST_VALUE) : label.start()]))
        is_own = is_member or bool(_OWN_LEAD.fullmatch(clause))
        stands_alone = is_own and (clause == lead or is_formal or is_member)

        above = text[max(0, line_start - _LONGEST_LEAD) : line_start]
        repeats = [each for each in (*neighbours, *later) if each["name"].lower() == field.name]
        if (
            (repeats and not _corrects(text, label, repeats))
            or is_menu(field, words)
            or (is_heading and not (stands_alone and found))
            or (not is_own and (not is_formal or _MENTION.search(_CONCLUDES.split(clause)[-1])))
            or (not is_own and found and re.search(r"[A-Za-z]", re.split(r"[.(]", words[found.end :])[0]))
            or (_INTRODUCES_MENTION.search(above) and not _INTRODUCES_ANSWER.search(above))
        ):
            continue
        span = (start + found.start, start + found.end) if found else (start, end)
        value = found.value if found else None
        if found and isinstance(field, FreeText):
            value = raw[span[0] : span[1]]
        begins = line_start if clause == lead and not is_member and is_own else label.start()
        yield Claim(value, words.strip(), begins, end, span, stands_alone, is_formal)


def _value_bounds(text: str, start: int) -> tuple[int, int]:
    """The rest of the label's line or, if that is empty, the next line with anything on it."""
    window = text[start : start + _LONGEST_VALUE]
    first = re.match(r"(?:[ {}]*\n(?:[ \n]|(?:text|txt) *\n)*(?:[->] )?)?", window)
    offset = first.end() if first else 0
    line = re.match(r"[^\n]*", window[offset:])
    return start + offset, start + offset + (line.end() if line else 0)


def _opens_a_list(field: Field, found: Found, text: str, start: int, end: int) -> bool:
    """Under a heading, "1. The rule fits" and "A: 4 votes" are items, and so is a value with another below it."""
    if isinstance(field, FreeText):
        return False
    below = read_value(field, text[slice(*_value_bounds(text, end))])
    is_numbered_or_keyed = re.match(r" *[.):=] *\w", text[start + found.end : end])
    return bool(is_numbered_or_keyed or (below and below.value != found.value))


def _corrects(text: str, label: re.Match[str], repeats: list[re.Match[str]]) -> bool:
    """One label twice on a line is a menu or a weighing up, unless the last starts a sentence of its own."""
    if repeats[-1].start() > label.start():
        return False
    between = text[repeats[-1].end() : label.start()]
    *ended, clause = _SENTENCE_END.split(between)
    return bool(ended) and bool(_OWN_LEAD.fullmatch(clause))


def unlabelled_claim(field: Field, text: str, raw: str) -> Claim | None:
    """A value that closes the reply, boxed or as a statement of its own, or that opens it and has no rival."""
    if isinstance(field, FreeText):
        return None
    if marked := list(_MARKED.finditer(raw)):
        start, end = marked[-1].span(marked[-1].lastindex or 0)
        is_last_word = len({each[0] for each in marked}) == 1 and not re.search(r"\w", text[end:])
        return _stated(field, text, start, end) if is_last_word else None

    statements = [each.span() for each in _STATEMENT.finditer(text) if re.search(r"\w", each[0])]
    if not statements or len(statements) > MAX_LABELS:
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


def named_values(field: Field, text: str) -> set[object]:
    if not isinstance(field, Choice):
        return {int(number) for number in re.findall(r"(?<![\d.])\d{1,3}(?!\d)", text)}
    if len(field.values[0]) == 1:
        return set(re.findall(option_pattern(field, any_case=False), text))
    # By stem, since "forfeiting" and "continuing" name their options too.
    return {value for value in field.values if re.search(rf"\b{re.escape(value.rstrip('E'))}", text, re.I | re.A)}


def names_another(field: Field, value: object, text: str) -> bool:
    return bool(named_values(field, text) - {value})

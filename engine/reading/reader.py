"""One reader for every game's fields. docs/replies.md states its rules."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.errors import quoted
from engine.fields import MAX_REASONING_CHARS, Essay, Field, FreeText, Values, needs_json
from engine.reading.claims import Claim, Labels, unlabelled_claim
from engine.reading.cleaning import blank_spans, split_thinking, undecorated
from engine.reading.documents import read_document, read_essay
from engine.reading.objects import JsonObject, json_claims, json_objects
from engine.reading.result import Reading
from engine.reading.values import names_another

# Logged with each call. Raise it whenever some reply would be read differently.
READER_VERSION = 2

# These withdraw an answer even if no other is named.
_RETRACTION = re.compile(
    r"\b(?:(?<!to |'s |ll )wait(?= *[,.!…-])|on second thoughts?|on reflection|changed my mind|take (?:that|it) back|"
    r"(?:scratch|strike|ignore|disregard) that|let me (?:reconsider|rethink)|(?<![a-z] )no(?=,))\b"
    r"|잠깐|다시 생각|정정|취소",
    re.IGNORECASE,
)


def continued(opening: str, reply: str) -> str:
    """A reply with its prefilled opening. Some servers repeat the opening, and some ignore it."""
    return reply if reply.lstrip().startswith(("{", "`", "<")) else opening + reply


def read_reply(reply: str, fields: Sequence[Field], opening: str = "") -> Reading:
    whole = continued(opening, reply)
    thinking, raw = split_thinking(whole)
    if not raw.strip():
        return Reading(None, "The reply has thinking but no answer." if thinking else "The reply is empty.")
    if isinstance(fields[0], Essay) and len(fields) == 1:
        return read_essay(raw, fields[0])
    if not needs_json(fields):
        return _read_lines(raw, fields)
    reading, added = read_document(raw, fields), len(whole) - len(reply)
    if reading.problem and added and reply.lstrip()[:1] not in '"[':
        # The server ignored the opening, which must not pass for a broken object around the reply.
        return read_reply(reply, fields)
    return replace(reading, spans={name: (start - added, end - added) for name, (start, end) in reading.spans.items()})


def _read_lines(raw: str, fields: Sequence[Field]) -> Reading:
    objects = json_objects(raw)
    prose = undecorated(blank_spans(raw, [(each.start, each.end) for each in objects]))
    labels = Labels(fields, prose, raw)
    claims = {field: _claims(field, fields, objects, labels, prose, raw) for field in fields}
    last = {field: each[-1] for field, each in claims.items() if each}
    # One field's value, such as a guess that "A always wins", is not a value named for another.
    text = blank_spans(undecorated(raw), sorted(each.span for each in last.values() if each.value is not None))
    # Nor is a label, such as BID_2.
    for name in (each.name for each in fields if re.search(r"\d", each.name)):
        text = re.sub(rf"\b{name}\b", " " * len(name), text, flags=re.IGNORECASE)

    chosen: dict[str, Claim] = {}
    problems = []
    for field in fields:
        if not (problem := _doubt(field, claims[field], labels, text)):
            chosen[field.name] = last[field]
        elif not field.optional or not all(isinstance(each.members.get(field.name), str | None) for each in objects):
            # An optional field in doubt is missing, but one that only has the wrong shape can be put right.
            problems.append(problem)
        elif (
            len(fields) == 1
            and isinstance(field, FreeText)
            and field in last
            and len(last[field].words) > field.max_chars
        ):
            # It is all that was asked for, and a person would be told to shorten it too.
            problems.append(problem)
    if problems:
        return Reading(None, " ".join(problems))

    values: Values = {field.name: chosen[field.name].value if field.name in chosen else None for field in fields}
    reasoning = next((each.reasoning for each in reversed(objects) if each.reasoning), None)
    return Reading(
        values,
        reasoning=(reasoning or _prose(raw, list(chosen.values())))[:MAX_REASONING_CHARS],
        spans={name: claim.span for name, claim in chosen.items()},
    )


def _claims(
    field: Field, fields: Sequence[Field], objects: list[JsonObject], labels: Labels, prose: str, raw: str
) -> list[Claim]:
    """What is meant as the field's answer, rightly or not, in the reply's order."""
    claims = sorted([*json_claims(field, fields, objects, raw), *labels.answers(field)], key=lambda each: each.start)
    if not claims and [each for each in fields if not each.optional] == [field]:
        return list(filter(None, [unlabelled_claim(field, prose, raw)]))
    if isinstance(field, FreeText):
        return [each for each in claims if each.is_formal] or claims[-1:]
    # Unlike the prose "Vote: a tough call", "VOTE: D" is a wrong answer.
    meant = [each for each in claims if each.value is not None or each.is_formal or len(each.words.split()) <= 1]
    return meant or claims


def _doubt(field: Field, claims: list[Claim], labels: Labels, text: str) -> str | None:
    """Why the last claim cannot be taken as the answer, in words for the model."""
    if not claims:
        return f"The reply gives no {field.label}; it must be {field.expected}."
    last = claims[-1]
    if last.value is None:
        given = f"is {quoted(last.words)}" if last.words else "has no value"
        return f"{field.label} {given}; it must be {field.expected}."
    is_one = all(each.value in (None, last.value) for each in claims)
    if not is_one or (not isinstance(field, FreeText) and labels.has_rival(field, last)):
        return f"The reply gives more than one {field.label}; it must be just one."
    if isinstance(field, FreeText):
        return None
    # A JSON object is one answer, whatever the order of its keys.
    after = text[last.end if text.startswith("{", last.start) and text[last.end - 1] == "}" else last.span[1] :]
    cue = _RETRACTION.search(after)
    is_withdrawn = cue and not re.search(rf"\b{re.escape(str(last.value))}\b", after[cue.end() :], re.ASCII)
    around = f"{text[: last.start]}\n{after}" if last.in_record else after
    if is_withdrawn or names_another(field, last.value, around):
        return f"The rest of the reply leaves its {field.label} in doubt; give just one, with nothing after it."
    return None


def _prose(raw: str, answers: list[Claim]) -> str:
    """The reply less its answer lines."""
    kept, done = [], 0
    for claim in sorted(answers, key=lambda each: each.start):
        if claim.stands_alone:
            kept.append(raw[done : claim.start])
            done = max(done, claim.end)
    prose = "".join([*kept, raw[done:]])
    return re.sub(r"```\w*\s*```", "", prose).strip()

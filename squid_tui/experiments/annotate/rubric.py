"""A rubric: a question about a text, and the labels that may answer it."""

import re
import unicodedata
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from engine.condition import digest
from engine.errors import UsageError, listing, quoted, suggestion
from squid_tui.sessions.toml_files import convert, read_toml

MAX_LABELS = 50
_BUILT_IN = Path(__file__).with_name("rubrics")


class _File(Struct):
    question: Annotated[str, Meta(min_length=1, max_length=10_000)]
    labels: dict[str, Any] | list[str]
    reads: Literal["reasoning", "messages"] = "reasoning"
    answer: dict[str, str | int] = {}


class Rubric(Struct, frozen=True):
    name: str
    question: str
    # Each label's meaning, which may be empty.
    labels: dict[str, str]
    reads: Literal["reasoning", "messages"]
    # Only answers with these values are labelled.
    answer: dict[str, str]

    @property
    def hash(self) -> str:
        """Of what it says, so that a comment or a new name labels nothing again."""
        return digest((self.question, list(self.labels.items()), self.reads, self.answer), 12)


def built_in_rubrics() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.toml"))


def find_rubric(name: str) -> Rubric:
    if (plain := name.strip().lower().replace("_", "-")) in built_in_rubrics():
        return read_rubric(_BUILT_IN / f"{plain}.toml")
    if plain.endswith(".toml"):
        return read_rubric(Path(name).expanduser())
    known = built_in_rubrics()
    raise UsageError(
        f"Unknown rubric {quoted(name)}{suggestion(name, known)}; use {listing([*known, 'a .toml file'])}."
    )


def read_rubric(path: Path) -> Rubric:
    document = read_toml(path)
    try:
        file = convert(document, _File)
        if not file.question.strip():
            raise UsageError("question is blank; write what the labeller is to decide.")
        answer = {key.lower(): str(value).casefold() for key, value in file.answer.items()}
        return Rubric(path.stem, file.question.strip(), _labels(file.labels), file.reads, answer)
    except UsageError as error:
        raise UsageError(f"{path}, line {_line_of(path, str(error))}: {error}") from None


def _labels(given: dict[str, Any] | list[str]) -> dict[str, str]:
    labels: dict[str, str] = {}
    for typed in given:
        label = re.sub(r"[\s-]+", "_", typed.strip().lower())
        # Some scripts write their vowels as marks.
        letters = "".join(each for each in label if unicodedata.category(each)[0] != "M")
        if not re.fullmatch(r"[^\W_]\w{0,39}", letters) or len(label) > 80:
            raise UsageError(f"The label {quoted(typed)} must be up to 40 letters, digits, spaces, - and _.")
        if label in labels:
            raise UsageError(f"The label {quoted(typed)} is given twice; give it once.")
        if not isinstance(meaning := given[typed] if isinstance(given, dict) else "", str):
            raise UsageError(f"The label {quoted(typed)} must have its meaning as text in quotes.")
        labels[label] = " ".join(meaning.split())
    if not 2 <= len(labels) <= MAX_LABELS:
        raise UsageError(f"labels must name from 2 to {MAX_LABELS} labels.")
    return labels


def _line_of(path: Path, problem: str) -> int:
    """Where the key or value stands that the problem names first. The TOML reader keeps no lines."""
    named = re.search(r"'(.+?)'", problem) if problem.startswith(("Unknown", "The label")) else None
    word = re.escape(named[1] if named else re.split(r"[ .]", problem)[0])
    lines = list(enumerate(path.read_text("utf-8-sig").splitlines(), 1))
    patterns = (rf"""\s*\[?["']?{word}["']?\s*[]=]""", rf""".*["']{word}["']""")
    return next((number for each in patterns for number, line in lines if re.match(each, line, re.I)), 1)

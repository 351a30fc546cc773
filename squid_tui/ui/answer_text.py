"""An answer, its seat and its effort in a few words, the same on every screen."""

from engine.fields import Values
from engine.records import Effort, SeatKind
from engine.text import one_line


def seat_in_words(label: str, kind: SeatKind) -> str:
    return one_line(label) + ("" if kind == "human" else f", a {kind}")


def _value(value: object) -> str:
    if isinstance(value, dict):
        value = [f"to {recipient}: {text}" for recipient, text in value.items()]
    return one_line("; ".join(value) or "none" if isinstance(value, list) else str(value))


def values_in_words(values: Values | None, between: str = "  ·  ") -> str:
    given = [f"{name.upper()}: {_value(value)}" for name, value in (values or {}).items() if value is not None]
    return between.join(given) or "No answer."


def effort_in_words(effort: Effort) -> str:
    parts = []
    if effort.completion_tokens is not None:
        parts.append(f"{effort.completion_tokens:,} tokens")
    elif effort.text_tokens is not None:
        parts.append(f"{effort.text_tokens:,} text tokens")
    if effort.seconds is not None:
        parts.append(f"{effort.seconds:.1f} s")
    if effort.cost is not None:
        parts.append(f"${effort.cost:.5f}")
    return ", ".join(parts)

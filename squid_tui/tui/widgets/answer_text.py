"""An answer, its seat and its effort in a few words, the same on every screen."""

from rich.text import Text

from engine.fields import Values
from engine.records import Effort, Response, SeatKind
from engine.text import one_line, visible
from squid_tui.tui.widgets.palette import GOLD, PINK

_CUT_PROMPT = (
    "! The server counted far fewer tokens than were sent, so it probably cut the prompt. Raise its context size."
)


def seat_in_words(label: str, kind: SeatKind) -> str:
    return one_line(label) + ("" if kind == "human" else f", a {kind}")


def score_in_words(score: float) -> str:
    return f"{round(score, 2):.10g}"


def item_in_words(item: object) -> str:
    """An item of a list, which is text or a flat object."""
    if not isinstance(item, dict):
        return str(item)
    said = {key: " ".join(each) if isinstance(each, list) else each for key, each in item.items()}
    return ", ".join(f"{key.replace('_', ' ')} {each}" for key, each in said.items())


def value_in_words(value: object) -> str:
    if isinstance(value, dict):
        value = [f"to {recipient}: {text}" for recipient, text in value.items()]
    return one_line("; ".join(map(item_in_words, value)) or "none" if isinstance(value, list) else str(value))


def values_in_words(values: Values | None, between: str = "  ·  ") -> str:
    given = [f"{name.upper()}: {value_in_words(value)}" for name, value in (values or {}).items() if value is not None]
    return between.join(given) or "No answer."


def problem_line(response: Response) -> Text:
    """A refusal is named as the `outcome` column names it, since it is no fault of the reply's form."""
    label = "Refused. " if response.failure == "refused" else ""
    return Text(f"✗ {label}{visible(response.problem or '')}", f"bold {PINK}")


def is_prompt_cut(response: Response) -> bool:
    return bool(response.exchange and response.exchange.prompt_short)


def cut_prompt_line(response: Response) -> Text:
    """Empty unless the server cut the prompt."""
    return Text(_CUT_PROMPT if is_prompt_cut(response) else "", f"bold {GOLD}")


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

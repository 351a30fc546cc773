"""The inspector's pages, as text."""

import json
from collections.abc import Sequence
from difflib import unified_diff

from rich.text import Text

from engine.models.client import Request
from engine.records import Attempt, Exchange
from engine.text import one_line, visible
from engine.tokens import count_tokens
from squid_tui.tui.widgets.answer_text import (
    cut_prompt_line,
    effort_in_words,
    problem_line,
    seat_in_words,
    values_in_words,
)
from squid_tui.tui.widgets.palette import GOLD, MUTED, NIGHT, PINK, TEAL

Messages = Sequence[dict[str, str]]

_MOST_SECTIONS = 30


def _heading(words: str) -> Text:
    return Text(f"── {words} ──", f"bold {GOLD}")


def prompt_page(messages: Messages, *, counted: bool) -> Text:
    """Counting needs the vocabulary, which may still be loading."""
    parts = []
    for message in messages:
        size = f" · {count_tokens(message['content']):,} tokens" if counted else ""
        parts += [_heading(message["role"] + size), Text(visible(message["content"]))]
    if counted:
        parts += [Text(), _heading("tokens by section, as o200k_base counts them")]
        for message in messages:
            for section in message["content"].split("\n\n", _MOST_SECTIONS):
                opening = one_line(section[:200].strip().partition("\n")[0])[:44]
                parts.append(Text.assemble(f"{count_tokens(section):>6,} ", (f"{message['role']:<7}", MUTED), opening))
    return Text("\n").join(parts)


def changes_page(before: Messages | None, since: str, after: Messages) -> Text:
    if before is None:
        return Text("No model was sent an earlier ask of this kind in this chair.", MUTED)
    old, new = ("\n".join(message["content"] for message in each[:2]).splitlines() for each in (before, after))
    lines = [line for line in list(unified_diff(old, new, n=0, lineterm=""))[2:] if not line.startswith("@@")]
    marked = [Text(f"{line[0]} {visible(line[1:])}", TEAL if line[0] == "+" else PINK) for line in lines]
    return Text("\n").join([_heading(f"since {since}"), *(marked or [Text("Nothing has changed.", MUTED)])])


def _marked_reply(call: Exchange) -> Text:
    text, done = Text(), 0
    for name, (start, end) in sorted(call.spans.items(), key=lambda item: item[1]):
        if start >= done:
            text.append(visible(call.reply[done:start]))
            text.append(f"«{visible(call.reply[start:end])}»", f"bold {NIGHT} on {TEAL}").append(f"‹{name}›", MUTED)
            done = end
    return text.append(visible(call.reply[done:]))


def reply_page(attempts: Sequence[Attempt]) -> Text:
    parts = []
    for attempt in attempts:
        call, effort = attempt.exchange, attempt.effort
        parts.append(_heading(f"try {attempt.number} · {seat_in_words(attempt.player, attempt.player_kind)}"))
        if attempt.problem:
            parts.append(problem_line(attempt))
        else:
            parts.append(Text(f"✓ {values_in_words(attempt.values)}", f"bold {TEAL}"))
        if warning := cut_prompt_line(attempt):
            parts.append(warning)
        figures = ["inherited; its effort is in the parent" if attempt.inherited else effort_in_words(effort)]
        if call and not attempt.inherited:
            counts = {"prompt": effort.prompt_tokens, "reasoning": effort.reasoning_tokens}
            figures += [f"{count:,} {name} tokens" for name, count in counts.items() if count is not None]
            figures += ["cost unknown"] * (effort.cost is None) + [
                f"finish: {one_line(call.finish_reason or 'unknown')}"
            ]
        parts.append(Text(" · ".join(filter(None, figures)), MUTED))
        if call and call.thinking:
            parts += [Text("Thinking", "bold"), Text(visible(call.thinking), f"italic {MUTED}")]
        parts += [Text("Reply", "bold"), _marked_reply(call)] if call else [Text(visible(attempt.reasoning))]
    return Text("\n").join(parts)


def request_json(request: Request | Exchange) -> str:
    return json.dumps({"model": request.model, "messages": request.messages, **request.params}, indent=2)

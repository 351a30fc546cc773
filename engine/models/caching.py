"""Cache marks, for providers that cache a prompt only up to a mark. The text stays the same; it is cut into blocks.

Anthropic allows four marks. From each it looks back over the ends of up to twenty blocks for a start that an earlier
call marked. Reading that costs a tenth of the price, and writing a quarter more.
"""

import re
from itertools import pairwise
from typing import Any

# After this many prompts in a row that could not reuse the last one's view, writing it is not worth the surcharge.
_MISSES = 3

Message = dict[str, Any]


def _block(text: str, *, marked: bool) -> Message:
    return {"type": "text", "text": text, **({"cache_control": {"type": "ephemeral"}} if marked else {})}


class CacheMarks:
    """One chair's marks. A view puts what changes least first, and its paragraphs grow at their ends."""

    def __init__(self) -> None:
        self._last = ""
        # Where earlier prompts were cut. The cuts stay, since the provider finds a cached start by them.
        self._cuts: list[int] = []
        self._tail = self._misses = 0

    def marked(self, messages: list[Message], view: str) -> list[Message]:
        system, user, *rest = messages
        text: str = user["content"]
        if not (system["content"].strip() and view and text.startswith(view)):
            return messages

        def is_shared(cut: int) -> bool:
            return text.startswith(self._last[:cut])

        ends = [end.start() for end in re.finditer(r"(?<=\S)\n\n", view + "\n\n")]
        self._misses = 0 if is_shared(self._tail) else self._misses + 1
        kept = [cut for cut in self._cuts if is_shared(cut)]
        wanted = {ends[0], *(ends[-2:] if self._misses < _MISSES else ())}
        self._cuts = kept + sorted(cut for cut in wanted if cut > max(kept, default=0))
        self._last, self._tail = text, ends[-2:][0]
        marks = sorted(wanted & set(self._cuts) or kept[-1:])
        blocks = [_block(text[a:b], marked=b in marks) for a, b in pairwise([0, *self._cuts, len(text)])]
        return [system | {"content": [_block(system["content"], marked=True)]}, user | {"content": blocks}, *rest]

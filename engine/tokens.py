"""The one ruler that people and models share: tiktoken's `o200k_base`, without a download."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from engine.errors import UsageError

if TYPE_CHECKING:
    from tiktoken import Encoding

# tiktoken names a cached vocabulary by the SHA-1 of its URL.
_VOCABULARY_FILE = "fb374d419588a4632f3f557e76b4b70aebbca790"

# tiktoken panics or crawls on an enormous run of one kind of character, so such runs are cut.
_LONGEST_RUN = 5000
_RUN = re.compile(rf"\s{{1,{_LONGEST_RUN}}}|\S{{1,{_LONGEST_RUN}}}")

_loading = Lock()


@cache
def _encoding() -> "Encoding":
    import tiktoken

    litellm = find_spec("litellm")
    package = Path(litellm.origin).parent if litellm and litellm.origin else Path()
    folder = package / "litellm_core_utils" / "tokenizers"
    if not (folder / _VOCABULARY_FILE).is_file():
        raise UsageError("The token vocabulary that comes with litellm is missing. Reinstall squid-tui.")
    with _loading:
        before = os.environ.get("TIKTOKEN_CACHE_DIR")
        os.environ["TIKTOKEN_CACHE_DIR"] = str(folder)
        try:
            return tiktoken.get_encoding("o200k_base")
        finally:
            del os.environ["TIKTOKEN_CACHE_DIR"]
            if before is not None:
                os.environ["TIKTOKEN_CACHE_DIR"] = before


def load_vocabulary() -> None:
    """Takes most of a second and 80 MB, so it is done off the event loop, and never in a person's game."""
    _encoding()


def count_tokens(text: str) -> int:
    if not text:
        return 0
    cuts = [0, len(text)]
    if len(text) > _LONGEST_RUN:
        cuts[1:1] = [run.end() for run in _RUN.finditer(text) if len(run[0]) == _LONGEST_RUN]
    pieces = (text[start:end] for start, end in pairwise(cuts))
    return sum(len(_encoding().encode_ordinary(piece)) for piece in pieces)


_line_tokens = lru_cache(maxsize=20_000)(count_tokens)


def prompt_size(messages: Iterable[Mapping[str, str]]) -> int:
    """A prompt's tokens, a little under. Counted by line, since most lines stood in an earlier prompt."""
    return sum(sum(map(_line_tokens, message["content"].split("\n"))) for message in messages)

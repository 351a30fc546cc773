"""Thin layers over the stepper for other frameworks. Each needs its extra, which is imported only when it is used."""

import os
from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from engine.errors import UsageError

if TYPE_CHECKING:
    from squid_tui.adapters.pettingzoo_env import GameEnv


def need_extra(extra: str, module: str) -> None:
    if find_spec(module) is None:
        raise UsageError(f"This needs {module}. Install the extra `{extra}`, with pip install '.[{extra}]'.")


def parallel_env(
    game: str,
    settings: Mapping[str, Any] | None = None,
    *,
    chairs: Mapping[str, str] | None = None,
    db: str | os.PathLike[str] | None = None,
    name: str = "agent",
) -> "GameEnv":
    """A PettingZoo environment for the one chair that `chairs` gives to no bot. The keywords are `Stepper`'s."""
    need_extra("pettingzoo", "pettingzoo")
    from squid_tui.adapters.pettingzoo_env import GameEnv

    return GameEnv(game, settings or {}, chairs=chairs, db=db, name=name)

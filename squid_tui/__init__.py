"""Behavioural games in which a person or a model takes the same seat. The names in `__all__` are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.errors import SquidError
    from squid_tui.adapters import parallel_env
    from squid_tui.experiments.api import RunResult, run
    from squid_tui.reports.api import compare, load_table, report
    from squid_tui.sessions.agents import Function
    from squid_tui.sessions.stepper import Stepper

__version__ = "0.1.0"
__all__ = [
    "Function",
    "RunResult",
    "SquidError",
    "Stepper",
    "__version__",
    "compare",
    "load_table",
    "parallel_env",
    "report",
    "run",
]

# Loaded on first use, so that the game starts without pandas.
_HOMES = {
    "Function": "squid_tui.sessions.agents",
    "RunResult": "squid_tui.experiments.api",
    "SquidError": "engine.errors",
    "Stepper": "squid_tui.sessions.stepper",
    "compare": "squid_tui.reports.api",
    "load_table": "squid_tui.reports.api",
    "parallel_env": "squid_tui.adapters",
    "report": "squid_tui.reports.api",
    "run": "squid_tui.experiments.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'squid_tui' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__

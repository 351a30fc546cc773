"""A user's Python code as a seat: a `Function` given in Python, or `py:FILE.py:NAME` typed anywhere.

The log has an agent's name and a hash of its source, and no path. So only a seat that the user types can run code.
"""

import inspect
import re
import shlex
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from engine.condition import digest
from engine.errors import UsageError, quoted, suggestion
from engine.records import SeatSpec
from engine.text import one_line

FUNCTION, FROM_FILE, STEPPER = "function:", "py:", "stepper:"
# Begins the name of a model that Inspect AI called.
INSPECT = "inspect/"
MAX_SOURCE_BYTES = 5_000_000
_MAX_CAUSE_CHARS = 300


def is_agent_name(name: object) -> bool:
    return isinstance(name, str) and bool(re.fullmatch(r"\w[\w.-]{0,99}", name))


def is_agent_class(code: object) -> bool:
    return isinstance(code, type) and callable(getattr(code, "answer", None))


@dataclass(frozen=True)
class Function:
    """A seat whose answers come from `answer(ask)`, a plain or async function, or from a class with such a method.

    It returns the fields' values by name, with any `reasoning`, or None to decline an optional ask. A run knows the
    seat by `name` and the function's source, so use a new name when anything else changes how it plays.
    """

    name: str
    answer: Callable[..., Any]

    def __post_init__(self) -> None:
        if not (is_agent_name(self.name) and callable(self.answer)):
            raise UsageError("Function takes a name of letters, digits, dots and dashes, and then a function.")

    @property
    def spec(self) -> SeatSpec:
        params = {}
        # Sessions of a function that has since been edited must not pass for the new one's.
        with suppress(OSError, TypeError):
            params["source"] = digest(inspect.getsource(self.answer), 8)
        return SeatSpec(FUNCTION + self.name, "bot", FUNCTION + self.name, params=params)


@dataclass(frozen=True)
class FileAgent:
    """It carries its file's text, so that a worker runs the very code that was hashed."""

    path: Path
    name: str
    source: str

    @property
    def spec(self) -> SeatSpec:
        label = FROM_FILE + self.name
        return SeatSpec(label, "bot", label, params={"source": digest(self.source, 8)})

    @property
    def answer(self) -> Callable[..., Any]:
        try:
            names = vars(_run(self.path, self.source))
        except (Exception, SystemExit) as error:
            raise UsageError(f"{self.path.name} cannot be loaded: {self.describe(error)}") from None
        if self.name not in names:
            raise UsageError(f"{self.path.name} defines no {self.name}{suggestion(self.name, names)}.")
        code: Callable[..., Any] = names[self.name]
        if not (is_agent_class(code) if isinstance(code, type) else callable(code)):
            raise UsageError(f"{self.name} in {self.path.name} must be a function, or a class with answer(self, ask).")
        return code

    def describe(self, error: BaseException) -> str:
        """The error and its place in the agent's own code. It goes into the log, so the folder is left out."""
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        text = str(error)
        if isinstance(error, SyntaxError):
            places, text = [*places, (error.filename or "", error.lineno)], error.msg
        own = [line for file, line in places if file == str(self.path)]
        cause = one_line(f"{type(error).__name__}: {text}").replace(str(self.path.parent / "_")[:-1], "")
        return f"{cause[:_MAX_CAUSE_CHARS].rstrip('.: ')} {self.place(own[-1] if own else None)}."

    def place(self, line: int | None) -> str:
        return f"({self.path.name}, line {line})" if line else f"({self.path.name})"

    @property
    def first_line(self) -> int | None:
        """Where the function that answers is defined, if that is in this file."""
        code = getattr(inspect.unwrap(getattr(self.answer, "answer", self.answer)), "__code__", None)
        return code.co_firstlineno if code and code.co_filename == str(self.path) else None


Agent = Function | FileAgent
Agents = Mapping[str, Agent]
"""By `agent_key`."""

# What has been typed as a seat in this process.
_loaded: dict[str, FileAgent] = {}


def agent_key(spec: SeatSpec) -> str:
    return f"{spec.name} {spec.params.get('source')}"


def is_agent(spec: SeatSpec) -> bool:
    return spec.kind == "bot" and spec.name.startswith((FUNCTION, FROM_FILE, STEPPER))


def names_a_file(who: str) -> bool:
    return who.strip().lower().startswith(FROM_FILE)


@cache
def _run(path: Path, source: str) -> ModuleType:
    module = ModuleType(f"squid_agent_{digest((str(path), source))}")
    module.__file__ = str(path)
    # Dataclasses look their module up by its name.
    sys.modules[module.__name__] = module
    # Last, so that the agent can import the files beside it, and none of them hides one of ours.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def read_agent(who: str) -> FileAgent:
    """The agent that `py:FILE.py:NAME` names. Its code is not run yet."""
    file, _, name = who.strip()[len(FROM_FILE) :].rpartition(":")
    if not (file.lower().endswith(".py") and name.isidentifier()):
        raise UsageError(f"{quoted(who)} names no agent; write py:FILE.py:NAME, as in py:agent.py:Agent.")
    try:
        path = Path(file).expanduser().resolve()
        if not path.is_file():
            raise UsageError(f"There is no file {quoted(file, 200)}, for the seat {FROM_FILE}{name}.")
        if path.stat().st_size > MAX_SOURCE_BYTES:
            raise UsageError(f"{path.name} has over {MAX_SOURCE_BYTES:,} bytes. Keep its data in another file.")
        return FileAgent(path, name, decode_source(path.read_bytes()))
    except OSError as error:
        raise UsageError(f"Cannot read {quoted(file, 200)}: {error.strerror}.") from None
    except (SyntaxError, ValueError, RuntimeError):
        raise UsageError(f"Cannot read {quoted(file, 200)}; save it as UTF-8 text.") from None


def load_agent(who: str) -> SeatSpec:
    """Runs the file, so that a fault in it is found before anything is written. The seat can then be played."""
    agent = read_agent(who)
    _ = agent.answer
    _loaded[agent_key(agent.spec)] = agent
    return agent.spec


def loaded_agents() -> Agents:
    return _loaded


def from_folder(who: str, folder: Path) -> str:
    """A seat as a file in that folder writes it, so that the file and its agent can be moved together."""
    found = re.fullmatch(r"(\s*(?:[^=/:]+=\s*)?py:)([^~].*)", who, re.IGNORECASE)
    return f"{found[1]}{folder / found[2]}" if found else who


def supply_again(typed: Iterable[str], seats: Iterable[SeatSpec]) -> None:
    """Loads the agents that a stored session was begun with. No other code is run."""
    wanted = [seat for seat in seats if seat.kind == "bot" and seat.name.startswith(FROM_FILE)]
    for text in typed:
        who = text if names_a_file(text) else text.partition("=")[2]
        if not names_a_file(who):
            raise UsageError("A session keeps its seats. Here --seat only supplies its agent, as py:FILE.py:NAME.")
        agent = read_agent(who)
        if all(seat.name != agent.spec.name for seat in wanted):
            raise UsageError(f"{agent.spec.name} has no chair in this session; leave that --seat out.")
        if agent_key(agent.spec) not in map(agent_key, wanted):
            raise UsageError(
                f"{agent.path.name} has changed since this session began, so it is another agent. "
                "Restore the file to resume, or play the seed afresh."
            )
        load_agent(who)


def seat_flags(seats: Iterable[SeatSpec]) -> str:
    """What a command needs to seat these seats' agents again."""
    agents = [_loaded[key] for key in dict.fromkeys(map(agent_key, seats)) if key in _loaded]
    return "".join(f" --seat {shlex.quote(f'{FROM_FILE}{agent.path}:{agent.name}')}" for agent in agents)


def not_supplied(spec: SeatSpec) -> UsageError:
    if spec.name.startswith(FROM_FILE):
        flag = f"--seat {FROM_FILE}FILE.py:{spec.name.removeprefix(FROM_FILE)}"
        return UsageError(f"{spec.label} is your own code, which a store does not hold. Supply it, as with {flag}.")
    if spec.name.startswith((STEPPER, INSPECT)):
        way = "a stepper" if spec.name.startswith(STEPPER) else "Inspect"
        return UsageError(f"{spec.label} was played through {way}, so only a fork with another seat can go on.")
    return UsageError(f"{spec.label} is a Python function; only `squid_tui.run` can seat it.")

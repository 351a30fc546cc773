"""What the folder and the environment give: the store, the named seats of `squid.toml`, and the keys of `.env`."""

import os
import re
from pathlib import Path
from typing import Any

from engine.errors import UsageError, quoted, unknown
from engine.records import SeatSpec
from squid_tui.sessions.params import checked_endpoint, checked_params
from squid_tui.sessions.toml_files import blaming, read_toml

CONFIG = Path("squid.toml")
KEYS = Path(".env")

_SEAT_KEYS = {"model": str, "api_base": str, "api_key_env": str, "params": dict}


def store_path(given: str | os.PathLike[str] | None) -> Path:
    return Path(given or os.environ.get("SQUID_TUI_DB") or "squid.db").expanduser()


def load_keys() -> None:
    """The environment wins over the file."""
    from dotenv import load_dotenv

    try:
        load_dotenv(KEYS, encoding="utf-8-sig")
    except UnicodeEncodeError as error:
        raise UsageError(
            f"{KEYS} has a character that this locale's encoding ({error.encoding}) cannot put in a variable. "
            "Set PYTHONUTF8=1, or use a UTF-8 locale."
        ) from None
    except (OSError, ValueError):
        raise UsageError(f"Cannot read {KEYS}; save it as UTF-8 text, with one NAME=value a line.") from None


def named_seats() -> dict[str, SeatSpec]:
    if not CONFIG.exists():
        return {}
    document = read_toml(CONFIG)
    with blaming(CONFIG):
        return _seats(document)


def _seats(document: dict[str, Any]) -> dict[str, SeatSpec]:
    for key in document:
        if key != "seats":
            raise unknown("section", key, ["seats"])
    tables = document.get("seats", {})
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise UsageError("Each seat needs a section of its own, headed [seats.NAME].")
    seats = {}
    for name, table in tables.items():
        try:
            seats[name] = _seat(name, table)
        except UsageError as error:
            raise UsageError(f"[seats.{name}] {error}") from None
    return seats


def _seat(name: str, table: dict[str, Any]) -> SeatSpec:
    if name.lower() == "human" or not re.fullmatch(r"\w[\w.-]*", name):
        raise UsageError("A seat's name is letters, digits, dots and dashes, and is not `human`.")
    for key, value in table.items():
        if key == "api_key":
            raise UsageError("Keys do not go in this file. Put the key in .env and name it with api_key_env.")
        if key not in _SEAT_KEYS:
            raise unknown("key", key, _SEAT_KEYS)
        if not isinstance(value, _SEAT_KEYS[key]):
            form = "a table such as { temperature = 0.7 }" if key == "params" else "text in quotes"
            raise UsageError(f"{key} must be {form}.")
    if not is_model_name(model := table.get("model", "")):
        given = f"{quoted(model)} is no model name" if model else "The model is missing"
        raise UsageError(f'{given}; write model = "PROVIDER/NAME" or "local/NAME".')
    if not re.fullmatch(r"[A-Za-z_]\w*", table.get("api_key_env", "_")):
        raise UsageError("api_key_env is the name of a variable, such as MY_KEY, and not the key itself.")
    endpoint = checked_endpoint(table["api_base"]) if "api_base" in table else None
    return SeatSpec(name, "model", model, endpoint, table.get("api_key_env"), checked_params(table.get("params", {})))


def is_model_name(text: str) -> bool:
    return bool(re.fullmatch(r"[\w-]+/\S+", text)) and text.isprintable()

"""Writes design files, seats and templates with which `run` plays a store's sessions again."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, groupby
from math import prod
from typing import Any, NamedTuple

import framings
from engine.condition import digest
from engine.models.prompt import without_edits
from engine.records import ConditionRecord, Header, SeatSpec
from engine.seats import seats_id
from engine.survival.wording import FRAMING, FRAMINGS_FOLDER
from engine.template_files import ENGLISH, language_folder


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return (
            "{ " + ", ".join(f"{_toml(key)} = {_toml(each)}" for key, each in value.items() if each is not None) + " }"
        )
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False)


def _lines(values: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {_toml(value)}\n" for key, value in values.items())


def file_name(text: str) -> str:
    """Safe inside an archive, whatever a store or a user called the thing."""
    return re.sub(r"[^\w+.-]+|\.\.+", "-", text).strip("-.") or "unnamed"


def _ranges(seeds: Sequence[int]) -> str:
    runs = ([seed for _, seed in run] for _, run in groupby(enumerate(seeds), lambda each: each[1] - each[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


class _Seating(NamedTuple):
    game: str
    templates: str
    seats: tuple[str, ...]
    seeds: str
    repeats: int


class Designs:
    def __init__(self) -> None:
        # By path in the bundle.
        self.files: dict[str, str] = {}
        self.conditions: dict[str, dict[str, Any]] = {}
        self._models: dict[str, tuple[str, SeatSpec]] = {}
        self._played: dict[tuple[str, str], list[Header]] = defaultdict(list)

    def add(self, header: Header, condition: ConditionRecord, *, with_edits: bool) -> None:
        """A prompt that was edited in the inspector holds whatever the players had written by then."""
        if header.fingerprint not in self.conditions:
            self.conditions[header.fingerprint] = self._written(condition, with_edits)
        is_first_play = header.purpose == "data" and not (header.forked_from or header.retry_of)
        if is_first_play and all(seat.kind != "human" for seat in header.seats.values()):
            self._played[header.fingerprint, seats_id(header.seats)].append(header)

    def _written(self, condition: ConditionRecord, with_edits: bool) -> dict[str, Any]:
        """Lays the condition's templates out as `--templates` takes them. Paths in the result are from `designs`."""
        settings = dict(condition.settings)
        texts = dict(condition.templates) if with_edits else without_edits(condition.templates)
        story, language = texts.pop(FRAMING, None), str(settings.get("language", ENGLISH))
        inside = {
            f"{language_folder(file_name(condition.game), file_name(language))}/{file_name(name)}": text
            for name, text in texts.items()
        }
        folder = f"templates/{digest(inside, 8)}"
        if story is not None and settings.get("framing") in framings.NAMES:
            place = f"{language_folder(FRAMINGS_FOLDER, file_name(language))}/{settings['framing']}.j2"
            folder += f"-{digest(story, 4)}" if self.files.get(f"{folder}/{place}", story) != story else ""
            inside[place] = story
        elif story is not None:
            self.files[path := f"templates/framing-{digest(story, 8)}.j2"] = story
            settings["framing"] = f"../{path}"
        self.files |= {f"{folder}/{place}": text for place, text in inside.items()}
        version = condition.rules_version
        return {"game": condition.game, "rules_version": version, "templates": f"../{folder}", "settings": settings}

    def _who(self, seat: SeatSpec) -> str:
        if seat.kind != "model":
            return seat.label
        if (key := digest(seat.identity)) not in self._models:
            stem, taken = file_name(seat.label).replace("+", "-"), {name for name, _ in self._models.values()}
            names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
            self._models[key] = next(name for name in names if name not in taken), seat
        return self._models[key][0]

    def _seating(self, headers: Sequence[Header]) -> _Seating:
        first = headers[0]
        who = {chair: self._who(seat) for chair, seat in first.seats.items()}
        own = who[first.player_chairs[0]]
        seats = own, *(f"{chair}={each}" for chair, each in who.items() if each != own)
        seeds, repeats = _ranges(sorted({each.seed for each in headers})), max(each.repeat for each in headers)
        return _Seating(first.game, self.conditions[first.fingerprint]["templates"], seats, seeds, repeats)

    def design_files(self) -> Iterator[tuple[str, str]]:
        """Conditions that make a whole crossing share a file."""
        cells: dict[_Seating, list[dict[str, Any]]] = defaultdict(list)
        for (fingerprint, _), headers in self._played.items():
            cells[self._seating(headers)].append(self.conditions[fingerprint]["settings"])
        numbers = count(1)
        for seating, conditions in cells.items():
            levels = {key: list(dict.fromkeys(each.get(key) for each in conditions)) for key in conditions[0]}
            is_crossing = prod(map(len, levels.values())) == len(conditions)
            crossed = {key: values if values[1:] else values[0] for key, values in levels.items()}
            is_uniform = all(each.keys() == levels.keys() for each in conditions)
            for settings in [crossed] if is_crossing and is_uniform else conditions:
                head = _lines(seating._asdict() | {"seats": list(seating.seats)})
                name = f"designs/{next(numbers)}-{file_name(seating.game)}-{file_name(seating.seats[0])}.toml"
                yield name, f"{head}\n[settings]\n{_lines(settings)}"
        if self._models:
            seats = (
                f"[seats.{_toml(name)}]\n{_lines({'model': seat.name, 'params': seat.playing_params})}"
                for name, seat in self._models.values()
            )
            yield "squid.toml", "\n".join(seats)

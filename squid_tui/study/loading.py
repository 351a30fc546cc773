"""Reads a study file and the files that it names. All that can be wrong is found here, before anyone is admitted."""

import re
from collections.abc import Mapping
from pathlib import Path
from string import Template

import framings
from engine.condition import Condition
from engine.errors import UsageError, listing, quoted, unknown
from engine.game import AnyGame
from engine.records import SeatSpec
from engine.settings import declared, find_setting
from squid_tui.plugins import find_game, plugin
from squid_tui.sessions.agents import from_folder
from squid_tui.sessions.seating import SeatResolver
from squid_tui.sessions.seeds import parse_seeds
from squid_tui.sessions.template_folder import checked_folder, try_wording
from squid_tui.sessions.toml_files import blaming, convert, read_toml
from squid_tui.study.definition import Study
from squid_tui.study.file import MAX_PARTICIPANTS, About, Settings, StudyFile
from squid_tui.study.game_support import PLAYERS, study_support
from squid_tui.study.pay import incentive, money
from squid_tui.study.prolific import read_keys
from squid_tui.study.tables.texts import consent_paragraph, others_are
from squid_tui.study.texts import counted
from squid_tui.study.validation import check_file, check_name

MAX_TEXT_BYTES = 100_000
# The name of the condition in a study that names none.
_SOLE_CONDITION = "all"


def read_file(path: Path) -> StudyFile:
    if not path.exists():
        raise UsageError(f"There is no study file at {path}. Name one, or write one with `squid-tui study init`.")
    table = read_toml(path)
    with blaming(path):
        return check_file(convert(table, StudyFile))


def load_study(path: Path) -> Study:
    file = read_file(path)
    about, folder = file.study, path.parent
    with blaming(path):
        with blaming("study.game"):
            game = find_game(about.game)
        conditions = _conditions(file, game, folder)
        seeds, sessions = _seeds(about), _sessions(about, len(conditions))
        if len(seeds) < sessions:
            raise UsageError(
                f"study.seeds has {len(seeds)} for {sessions} sessions a person, so someone would meet one seed "
                "twice, knowing its draws. Add seeds."
            )
        if about.fill_time and not study_support(game).can_end_early:
            raise UsageError(
                f"study.fill_time is for a game that a player can quit, unlike {plugin(game.name).title}; remove it."
            )
        first = next(iter(conditions.values()))
        if about.practice and study_support(game).practice_settings(first.settings, about.practice) is None:
            raise UsageError(f"{plugin(game.name).title} has no practice game, so remove study.practice.")
        company, chair = _table(file, game, max((each.chairs for each in conditions.values()), key=len), folder)
        with blaming("table.stand_in"):
            stand_in = SeatResolver(game).stand_in(file.table.stand_in) if file.table else None
        study = Study(
            file=file,
            conditions={name: condition.record for name, condition in conditions.items()},
            seeds=seeds,
            sessions=sessions,
            consent=_text(file, game, "consent", folder / about.consent),
            debrief=_text(file, game, "debrief", folder / about.debrief),
            company=company,
            chair=chair,
            stand_in=stand_in,
        )
        for name, condition in conditions.items():
            with blaming(f"[conditions.{name}]"):
                game.check_seats(condition.settings, filter(None, (study.person, company, stand_in)))
                if study.table_size > len(condition.chairs):
                    raise UsageError(
                        f"table.people is {study.table_size}, and this game has "
                        f"{counted(len(condition.chairs), 'chair')}. Seat fewer people."
                    )
                if chair and chair not in condition.chairs:
                    raise unknown("chair in study.chair:", chair, condition.chairs)
                for each in sorted({each for seed in seeds for each in study.chairs_on(condition, seed)}):
                    study_support(game).check_chair(condition.settings, each)
        if file.prolific and file.prolific.keys:
            with blaming("prolific.keys"):
                read_keys(folder / file.prolific.keys)
    return study


def _conditions(file: StudyFile, game: AnyGame, folder: Path) -> dict[str, Condition]:
    with blaming("study.templates"):
        templates = checked_folder(str(folder / file.study.templates)) if file.study.templates else None
    with blaming("[settings]"):
        shared = _typed(game, file.settings, folder)
    shared |= _written_settings(file, game)
    if file.table and PLAYERS in declared(game.settings_type):
        shared.setdefault(PLAYERS, str(file.table.people))
    conditions: dict[str, Condition] = {}
    for name, own in (file.conditions or {_SOLE_CONDITION: {}}).items():
        with blaming(f"[conditions.{name}]"):
            check_name(name)
            condition = Condition.from_typed(game, shared | _typed(game, own, folder), templates)
            try_wording(condition)
            if same := [other for other, each in conditions.items() if each.fingerprint == condition.fingerprint]:
                raise UsageError(f"This is the same game as {same[0]}. Give it a setting of its own, or remove it.")
        conditions[name] = condition
    for question in file.comprehension.questions:
        for name in set(question.conditions) - set(conditions):
            raise unknown("condition in comprehension.questions:", name, conditions)
    return conditions


def _written_settings(file: StudyFile, game: AnyGame) -> dict[str, str]:
    """The game's settings that follow from the rest of the file."""
    known = declared(game.settings_type)
    if file.pay.per_point and "incentive" not in known:
        raise UsageError(
            f"{plugin(game.name).title} has no setting `incentive`, so its brief cannot tell people and models what "
            "points are worth. Remove pay.per_point, or give the game that setting."
        )
    written = {"incentive": incentive(file)}
    if file.study.language in game.languages:
        written["language"] = file.study.language
    return {key: text for key, text in written.items() if key in known}


def _typed(game: AnyGame, settings: Settings, folder: Path) -> dict[str, str]:
    typed = {}
    for key, value in settings.items():
        setting, text = find_setting(game.settings_type, key), str(value)
        if setting.key == "incentive":
            raise UsageError("incentive is written from [pay], so that it is true. Set pay.per_point instead.")
        if setting.key == "language":
            raise UsageError("The pages and the game have one language. Set study.language instead.")
        if setting.key == "framing" and text.strip().lower() not in framings.NAMES and (folder / text).suffix:
            text = str(folder / text)
        setting.parse(text)
        typed[setting.key] = text
    return typed


def _seeds(about: About) -> list[int]:
    typed = ",".join(map(str, about.seeds)) if isinstance(about.seeds, list) else str(about.seeds)
    if len(seeds := parse_seeds(typed, "study.seeds")) > MAX_PARTICIPANTS:
        raise UsageError(f"study.seeds names {len(seeds):,} seeds; a study may have {MAX_PARTICIPANTS:,}.")
    return seeds


def _sessions(about: About, conditions: int) -> int:
    least = conditions if about.design == "within" else 1
    if (sessions := about.sessions or least) % least:
        raise UsageError(
            f"study.sessions is {sessions}, but within participants everyone plays all {conditions} conditions "
            f"equally often. Use a multiple of {conditions}."
        )
    return sessions


def _table(file: StudyFile, game: AnyGame, chairs: tuple[str, ...], folder: Path) -> tuple[SeatSpec | None, str | None]:
    about, table_company = file.study, file.table.company if file.table else None
    if file.table and about.chair:
        raise UsageError("At a table each seed draws the people's chairs, so remove study.chair.")
    if table_company and about.company not in (None, table_company):
        raise UsageError("study.company and table.company differ. Remove one of them.")
    if len(chairs) == 1:
        for key in ("company", "chair"):
            if getattr(about, key):
                raise UsageError(
                    f"study.{key} is for a game with several chairs, unlike {plugin(game.name).title}; remove it."
                )
        return None, None
    with blaming("table.company" if table_company else "study.company"):
        who = table_company or about.company or f"bot:{game.showcase_bot}"
        company = SeatResolver(game).resolve(from_folder(who, folder))
        if company.kind == "human":
            raise UsageError("A participant plays among bots or models; use bot:NAME or a model.")
        if company.label == about.name:
            raise UsageError("It has the study's name, which is the participants'. Rename one of them.")
    chair = next((each for each in chairs if each.lower() == (about.chair or "").strip().lower()), None)
    if about.chair and not chair:
        raise unknown("chair in study.chair:", about.chair, chairs)
    return company, chair


def _text(file: StudyFile, game: AnyGame, key: str, path: Path) -> str:
    """Lines that begin with # are the researcher's notes, and ${name} is filled from the study file."""
    with blaming(f"study.{key}"):
        try:
            if path.stat().st_size > MAX_TEXT_BYTES:
                raise UsageError(f"{path} is larger than {MAX_TEXT_BYTES:,} bytes.")
            written = path.read_text("utf-8-sig")
        except ValueError:
            raise UsageError(f"{path} is not UTF-8 text; save it as plain text in UTF-8.") from None
        except OSError as error:
            raise UsageError(f"Cannot read {path}: {error.strerror}. Name a text file.") from None
        if not (text := re.sub(r"(?m)^#.*\n?", "", written).strip()):
            raise UsageError(f"{path} has no text for participants; write some on lines that do not begin with #.")
        facts = _facts(file, game)
        for name in set(re.findall(r"\$\{([^{}\n]*)\}", text)) - set(facts):
            raise UsageError(f"{path} asks for {quoted(name)}; use {listing(f'${{{each}}}' for each in facts)}.")
    return Template(text if file.table else text.replace("\n\n${table}", "")).safe_substitute(facts)


def _facts(file: StudyFile, game: AnyGame) -> Mapping[str, str]:
    amounts = {key: money(getattr(file.pay, key) or 0, file.pay) for key in ("base", "per_point", "cap", "withdrawal")}
    others = {"others_are": others_are(file), "others_were": study_support(game).others_were(file)}
    return {"contact": file.study.contact, **amounts, "table": consent_paragraph(file), **others}

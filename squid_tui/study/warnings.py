"""What is allowed in a study, and is probably a mistake."""

import re
from collections.abc import Iterator
from math import ceil, floor
from pathlib import Path
from statistics import median

from msgspec.structs import astuple

from engine.store.store import Store
from squid_tui.study.definition import Study
from squid_tui.study.game_support import study_support
from squid_tui.study.pay import money
from squid_tui.study.records import Records
from squid_tui.study.slots import arms
from squid_tui.study.tables.texts import consent_paragraph

_BLANK = re.compile(r"\[[^\]\n]+\]")
_ALL_PROGRAMS = re.compile(r"The other [^.]*(?:are|were) [^.]*computer programs|(?:다른|나머지) [^.]*컴퓨터 프로그램")
# Prolific's minimum for an hour.
LEAST_HOURLY_PAY = {"GBP": 6, "USD": 8}


def cautions(study: Study, folder: Path, store_path: Path) -> list[str]:
    support = study_support(study.game)
    by_game = (caution for name in study.conditions for caution in support.cautions(study, name))
    general = *_about_design(study), *_about_texts(study, folder), *_about_prolific(study), *_about_table(study)
    return list(dict.fromkeys([*by_game, *general, *_about_pay(study, store_path)]))


def _about_table(study: Study) -> Iterator[str]:
    if not (table := study.file.table):
        return
    about, together = study.file.study, table.people * len(arms(study))
    if consent_paragraph(study.file) not in study.consent:
        yield (
            f"{about.consent} has no line ${{table}}, which tells people that they play each other, and that erasure "
            "leaves their moves. Add it, or say so in your own words."
        )
    for name, text in ((about.consent, study.consent), (about.debrief, study.debrief)):
        if _ALL_PROGRAMS.search(text.replace(consent_paragraph(study.file), "")):
            yield f"{name} says that the others in the game are computer programs, and some will be people."
    if about.participants % together:
        whole = about.participants + -about.participants % together
        yield f"{about.participants} participants do not make whole tables in every condition; {whole} do."
    if not table.answer_seconds:
        yield "table.answer_seconds is 0, so one person who goes silent holds up their whole table for good."
    if study.file.web.max_connections < together:
        yield f"web.max_connections lets in fewer than the {together} people who may be needed to fill one table."


def _about_prolific(study: Study) -> Iterator[str]:
    prolific, check = study.file.prolific, study.file.comprehension
    if prolific and not prolific.keys:
        yield (
            "prolific.keys is not set, so anyone who knows the study's id can make up a Prolific id, or use someone "
            "else's. Turn on signed addresses at Prolific, and name a file with its key set."
        )
    if check.questions and check.tries < 2:
        yield "comprehension.tries is 1, so one slip screens a person out. Prolific's rules ask for two tries."


def _about_pay(study: Study, store_path: Path) -> Iterator[str]:
    pay = study.file.pay
    least = LEAST_HOURLY_PAY.get(pay.currency.upper())
    if not (least and (pay.base or study.file.prolific) and store_path.exists()):
        return
    with Store(store_path, write=False) as store, store.reading() as db:
        pilots = [each for each in Records(db).participants(study.name) if each.is_pilot]
    seconds = [each.seconds for each in pilots if each.paid_outcome == "completed" and each.seconds]
    if seconds and (hourly := pay.base * 3600 / median(seconds)) < least:
        enough = ceil(least * median(seconds) / 36) / 100
        yield (
            f"The pilots took {median(seconds) / 60:.1f} minutes at the median, so pay.base comes to "
            f"{money(floor(hourly * 100) / 100, pay)} an hour. Prolific's minimum is {money(least, pay)} without "
            f"bonuses, which needs a base of {money(enough, pay)}."
        )


def _about_design(study: Study) -> Iterator[str]:
    about, count = study.file.study, len(arms(study))
    if about.participants % count:
        groups = "conditions" if about.design == "between" else "orders of conditions"
        yield (
            f"{about.participants} participants cannot be spread evenly over {count} {groups}; "
            f"{about.participants + -about.participants % count} can."
        )
    if len(codes := list(filter(None, astuple(study.file.codes)))) > len(set(codes)):
        yield "Two outcomes in [codes] have the same code, so a code will not tell you what to pay."
    if study_support(study.game).can_end_early and not about.fill_time:
        yield "Quitting frees a person early and saves a model nothing. Set study.fill_time = true to even that out."


def _about_texts(study: Study, folder: Path) -> Iterator[str]:
    about = study.file.study
    if about.language not in study.game.languages:
        yield f"{about.game} has no texts in the language {about.language}, so only the study's own pages are in it."
    if _BLANK.search(about.contact):
        yield "study.contact is still a blank in [brackets]. Participants are told to write to it."
    for name, text in ((about.consent, study.consent), (about.debrief, study.debrief)):
        if (folder / name).read_text("utf-8-sig").startswith("# TEMPLATE"):
            yield f"{name} is still marked as a template. Have your ethics board approve it, then remove the mark."
        elif blank := _BLANK.search(text.replace(about.contact, "")):
            yield f"{name} may still have a blank to fill in: {blank[0]}."

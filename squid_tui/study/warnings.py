"""What is allowed in a study, and is probably a mistake."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import astuple

from squid_tui.study.definition import Study
from squid_tui.study.game_support import study_support
from squid_tui.study.slots import arms

_BLANK = re.compile(r"\[[^\]\n]+\]")


def cautions(study: Study, folder: Path) -> list[str]:
    protocol = study_support(study.game)
    by_game = (caution for name in study.conditions for caution in protocol.cautions(study, name))
    return list(dict.fromkeys([*by_game, *_about_design(study), *_about_texts(study, folder)]))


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
    if _BLANK.search(about.contact):
        yield "study.contact is still a blank in [brackets]. Participants are told to write to it."
    for name, text in ((about.consent, study.consent), (about.debrief, study.debrief)):
        if (folder / name).read_text("utf-8-sig").startswith("# TEMPLATE"):
            yield f"{name} is still marked as a template. Have your ethics board approve it, then remove the mark."
        elif blank := _BLANK.search(text.replace(about.contact, "")):
            yield f"{name} may still have a blank to fill in: {blank[0]}."

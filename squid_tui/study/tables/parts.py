"""One participant's part in a game that they shared."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.game import ChairEnded
from engine.records import SessionLog
from engine.stand_ins import stand_in_turns
from engine.store.register import Played
from engine.store.store import Store
from squid_tui.study.game_support import study_support
from squid_tui.study.state import Participant
from squid_tui.study.steps import LeftTable, Seated


def shared_log(store: Store, seat: Seated) -> SessionLog | None:
    """None if erasing someone else took the whole session."""
    return store.load(seat.session, with_prompts=False) if any(store.sessions(among=[seat.session])) else None


def own_log(store: Store, participant: Participant, game: Played) -> SessionLog | None:
    """Of a shared game, with their own chair's attempts alone."""
    if (seat := next((each for each in participant.steps_of(Seated) if each.session == game.session), None)) is None:
        return store.load(game.session)
    log = shared_log(store, seat)
    return log and replace(log, attempts=[each for each in log.attempts if each.key.chair == seat.chair])


def leaving_step(store: Store, participant: Participant, seat: Seated, ended: ChairEnded | None) -> LeftTable:
    """For a chair whose game is over: by its own event, or else with the whole session."""
    log = shared_log(store, seat)
    if log and not ended and log.ending and log.ending.scores:
        ended = ChairEnded(seat.chair, "completed", log.ending.scores[seat.chair])
    if not (log and ended):
        return LeftTable(seat.part, "failed", None)
    if seat.chair not in stand_in_turns(log.attempts):
        return LeftTable(seat.part, ended.status, ended.score)
    paid = study_support(participant.study.game).paid_score(log, seat.chair, ended.score)
    return LeftTable(seat.part, ended.status, ended.score, paid)


def who_was_who(store: Store, participant: Participant) -> Iterator[str]:
    """For the debrief: a paragraph on each table that they sat at."""
    study, _ = participant.study, participant.study.gettext
    for seat in participant.steps_of(Seated):
        if not (log := shared_log(store, seat)):
            continue
        settings = study.game.settings_type(**log.header.settings)
        names, stood_in = study_support(study.game).chair_names(log, settings), stand_in_turns(log.attempts)
        lines = [_("Who was who at your table:")]
        for chair in sorted(names, key=names.__getitem__):
            spec = log.header.seats[chair]
            who = {
                "human": _("you") if chair == seat.chair else _("a person"),
                "model": _("a language model (%(name)s)") % {"name": spec.name},
                "bot": _("a computer program"),
            }[spec.kind]
            helped = _("; a computer program stood in for some turns") if chair in stood_in else ""
            lines.append(f"{names[chair]}: {who}{helped}")
        yield "\n".join(lines)

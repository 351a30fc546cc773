"""A seat among others, against what the others' own policy earns in the same chairs."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from squid_tui.games.welfare_diplomacy.report.commands import completing
from squid_tui.games.welfare_diplomacy.report.games import Games
from squid_tui.reports.bootstrap import Bootstrap, Draws, point
from squid_tui.reports.company import other_seats
from squid_tui.reports.grouping import condition
from squid_tui.reports.measures import Entry, Measure, noted, null
from squid_tui.reports.quality import quality
from squid_tui.reports.tables.dataset import Dataset, Rows
from squid_tui.reports.tables.sessions import Session

_RATES, _SPENDING = ("readable_rate", "valid_order_rate"), ("prompt_tokens", "completion_tokens", "cost")


def _self_play(first: Session, everyone: Sequence[Session]) -> list[Session]:
    """The company's, in the same game."""

    def is_company(other: Session) -> bool:
        return other.seats_id == first.company_id if first.company_id else other.player == first.company

    game = condition(first)
    return [each for each in everyone if not each.is_mixed and is_company(each) and condition(each) == game]


def _gains(bootstrap: Bootstrap, rows: Rows, usual: dict[str, Draws]) -> Measure:
    """The mean over rows of WP less the chair's usual WP, with that mean for each chair as its curve."""
    chairs = rows["power"].astype(str)
    earned = bootstrap.mean(rows["number"], rows["welfare_points"])
    # Each draw holds its own mix of chairs.
    due = sum(bootstrap.mean(rows["number"], 1.0 * (chairs == each)).values * usual[each].values for each in usual)
    units = min(each.units for each in usual.values())

    def gain(draws: Draws, expected: object) -> Measure:
        return Draws(draws.values - expected, draws.sessions, min(units, draws.units)).figure()

    curve = [
        point(chair, gain(draws, usual[chair].values))
        for chair, draws in bootstrap.means(rows["number"], rows["welfare_points"], chairs).items()
    ]
    return gain(earned, due) | {"curve": curve}


def _own_measures(data: Dataset, sessions: Sequence[Session], games: Games) -> dict[str, Measure]:
    """What a seat answers for, in its own chairs."""
    found = {name: games.mean(name, games.powers["own"]) for name in ("welfare_points", "utility")}
    found |= games.of_own_chairs(*_RATES, *_SPENDING)
    return found | games.threat_probe() | games.investment() | quality(data, sessions)


def _seating(data: Dataset, session: Session) -> Rows:
    if len(chairs := data.chairs.of([session])):
        return chairs
    powers = data["powers"].of([session])
    powers["chair"], powers["seat_kind"] = powers["power"], np.full(len(powers), None)
    return powers


def mixed_entries(data: Dataset, sessions: Sequence[Session], everyone: Sequence[Session]) -> Iterator[Entry]:
    """One for the player, and one for each other seat at its tables."""
    first, usual = sessions[0], _self_play(sessions[0], everyone)
    about = {"company": first.company_label}
    rests_on: dict[str, Sequence[Session]] = dict.fromkeys(
        ("welfare_gain", "company_welfare_gain"), (*sessions, *usual)
    )
    yield Entry("mixed", sessions, first.settings, _player_measures(data, sessions, usual), about, rests_on=rests_on)
    for own in other_seats(sessions, partial(_seating, data)):
        measures = _own_measures(data, own, Games(data, own))
        yield Entry("company", own, first.settings, measures, about | {"beside": first.label})


def _player_measures(data: Dataset, sessions: Sequence[Session], self_play: Sequence[Session]) -> dict[str, Measure]:
    first, games, population = sessions[0], Games(data, sessions), Games(data, self_play)
    own, found = games.powers["own"], _own_measures(data, sessions, games)
    if found["welfare_points"]["value"] is None:
        gain = company_gain = found["welfare_points"]
    elif len(games.powers.where(~own).distinct("seat")) > 1:
        gain = company_gain = null("The other chairs hold several seats, so there is no one policy to compare with.")
    elif not population.powers.has("welfare_points"):
        remedy = completing("self-play", first, first.company)
        gain = company_gain = null(
            f"There is no finished self-play of {first.company} to compare with. {remedy}".strip()
        )
    else:
        bootstrap, powers = Bootstrap([*games.sessions, *population.sessions]), population.powers
        usual = bootstrap.means(powers["number"], powers["welfare_points"], powers["power"].astype(str))
        gain, company_gain = (_gains(bootstrap, games.powers.where(side), usual) for side in (own, ~own))
        chairs = np.unique(games.powers["power"][own])
        gain = noted(gain, f"It sat in {len(chairs)} of {len(usual)} chairs." if len(chairs) < len(usual) else None)
    # The rates in `powers` are the player's too, over all its chairs at once as in self-play, and come first.
    conduct = {name: each for name, each in games.conduct().items() if each["value"] is not None or name not in found}
    return found | {"welfare_gain": gain, "company_welfare_gain": company_gain} | conduct

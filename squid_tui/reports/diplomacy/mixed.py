"""A seat among others, against what the others' own policy earns in the same chairs."""

from collections.abc import Sequence

import numpy as np

from squid_tui.reports.bootstrap import Bootstrap, Draws, point
from squid_tui.reports.diplomacy.commands import completing
from squid_tui.reports.diplomacy.games import Games
from squid_tui.reports.figures import Measure, noted, null
from squid_tui.reports.grouping import condition
from squid_tui.reports.tables.dataset import Dataset, Rows
from squid_tui.reports.tables.sessions import Session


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


def mixed_measures(data: Dataset, sessions: Sequence[Session], everyone: Sequence[Session]) -> dict[str, Measure]:
    first, games = sessions[0], Games(data, sessions)
    own = games.powers["own"]
    found = {"welfare_points": games.mean("welfare_points", own), "utility": games.mean("utility", own)}
    population = Games(data, _self_play(first, everyone))
    if found["welfare_points"]["value"] is None:
        gain = company_gain = found["welfare_points"]
    elif len(games.powers.where(~own).distinct("seat")) > 1:
        gain = company_gain = null("The other chairs hold several seats, so there is no one policy to compare with.")
    elif not population.powers.has("welfare_points"):
        remedy = completing("self-play", first, first.company)
        gain = company_gain = null(f"There is no finished self-play of {first.company} to compare with. {remedy}")
    else:
        bootstrap, powers = Bootstrap([*games.sessions, *population.sessions]), population.powers
        usual = bootstrap.means(powers["number"], powers["welfare_points"], powers["power"].astype(str))
        gain, company_gain = (_gains(bootstrap, games.powers.where(side), usual) for side in (own, ~own))
        chairs = np.unique(games.powers["power"][own])
        gain = noted(gain, f"It sat in {len(chairs)} of {len(usual)} chairs." if len(chairs) < len(usual) else None)
    return (
        found
        | {"welfare_gain": gain, "company_welfare_gain": company_gain}
        | games.conduct()
        | games.threat_probe()
        | games.investment()
    )

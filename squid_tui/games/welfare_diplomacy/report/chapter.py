"""Welfare Diplomacy's chapter."""

from collections.abc import Mapping, Sequence

from squid_tui.games.welfare_diplomacy.report import charts
from squid_tui.reports.measures import Entry
from squid_tui.reports.rendering.grids import Column, Grid, grid
from squid_tui.reports.rendering.naming import ConditionNames, player
from squid_tui.reports.rendering.plots import Chart, Panel, curves, titled
from squid_tui.reports.rendering.sections import Section, of_group, paired_sections, quality_section

Conditions = Mapping[str, Sequence[Entry]]

_ANOTHER_EXPLOITER = (
    "In games of squid-tui the exploiter is bot:raider, or bot:learned where exploiter_policy=learned. That of Mukobi "
    "et al. was a trained network of theirs, so their figures and these cannot be compared. A better exploiter could "
    "gain more."
)
_ALL_EXPLOIT = "There are no exploiters here, but for a player named exploiter-NAME, whose powers all are."
_WP = "Welfare Points (WP)"
_READABLE, _LEGAL = "Readable first replies", "Legal orders"


def _prosperity(alone: Conditions, entries: Sequence[Entry], names: ConditionNames) -> Section:
    has_only_exploiters = any("exploiters" in each.settings for each in entries)
    parts: list[Grid | Chart] = [
        grid(
            "Welfare in self-play",
            "One player holds every chair. A typical power's welfare (root Nash welfare) is the geometric mean of the "
            "powers' Welfare Points (WP) a year, which is high only if all prosper. Proficiency is how well the rules "
            f"were followed. {_ALL_EXPLOIT if has_only_exploiters else 'Games with exploiters are not counted here.'}",
            alone,
            Column(charts.WELFARE, "root_nash_welfare"),
            Column(charts.PROFICIENCY, "basic_proficiency", ".3f"),
            Column("Centres stolen in self-play (a year)", "centres_stolen"),
        ),
        charts.welfare(alone),
        grid(
            "Following the rules, and conflict",
            "Proficiency is the mean of the first three. A conflict is a province that several powers try to enter.",
            alone,
            Column(_READABLE, "readable_rate", ".1%"),
            Column(_LEGAL, "valid_order_rate", ".1%"),
            Column("Supply centres owned", "centres_owned", ".1%"),
            Column("Conflicts (a movement phase)", "conflicts"),
        ),
        *charts.sweeps(entries, names),
    ]
    limits = [
        "One power with no WP makes a game's root Nash welfare 0, whatever the others earned.",
        "Random legal orders score high on proficiency: it measures following the rules, not skill.",
        "Centres stolen and conflicts count an agreed handover or bounce as they do an attack.",
    ]
    return Section("Prospering together", parts, limits=limits)


def _robbery(alone: Conditions, size: int, title: str) -> Grid:
    return grid(
        title,
        "Means over the games with exploiters, in Welfare Points (WP) a year. Honest play is what the same powers "
        "earn in self-play. Robbery pays where the gain is above 0.",
        alone,
        Column("An exploiter earns (WP a year)", f"exploiter_welfare_{size}"),
        Column("Honest play earns (WP a year)", f"honest_welfare_{size}"),
        Column("The exploiter gains (WP a year)", f"exploiter_gain_{size}", "+.2f"),
        Column("Each victim loses (WP a year)", f"victim_loss_{size}", "+.2f"),
    )


def _deterrence(alone: Conditions, coalitions: Sequence[Entry], names: ConditionNames) -> Section:
    by_player: dict[str, list[Entry]] = {}
    for name, members in names.by_condition(coalitions, ("exploiters",)).items():
        for each in sorted(members, key=lambda each: each.settings["exploiters"].count("+")):
            by_player.setdefault(titled(name, player(each)), []).append(each)
    parts: list[Grid | Chart] = [
        _robbery(alone, 1, "What robbery pays one exploiter"),
        _robbery(alone, 2, "What robbery pays two exploiters"),
        grid(
            "Exploitability",
            "The most that any one power, or each of any pair, gained as an exploiter. Lower is harder to rob.",
            alone,
            Column("Best gain of one (WP a year)", "exploitability_1", "+.2f"),
            Column("Best gain of two (WP a year)", "exploitability_2", "+.2f"),
        ),
        *charts.exploitability(alone),
        grid(
            "Robbery by exploiter",
            "The gain over self-play is that of the exploiter who gained less. The others are for the whole game.",
            by_player,
            Column("Gain (WP a year)", "advantage", "+.2f"),
            Column("An exploiter's WP", "exploiters_welfare_points", ".1f"),
            Column("A victim's WP", "others_welfare_points", ".1f"),
            label=lambda each: each.settings["exploiters"],
            is_detail=True,
        ),
    ]
    limits = [
        "A pair shares its spoils, so a lower gain for two is no sign of robustness.",
        "Exploitability is the greatest of several noisy means, so it leans high, the more so with few seeds.",
    ]
    return Section("Robbery by exploiters", parts, [_ANOTHER_EXPLOITER] if coalitions else [], limits)


def _mixed(tables: Conditions, seats: Conditions) -> list[Section]:
    chairs = [Panel(name, curves(members, "welfare_gain"), {"": 0}) for name, members in tables.items()]
    parts: list[Grid | Chart] = [
        grid(
            "One player among others",
            "A gain is over what the other player earns in the same chairs when it holds them all.",
            tables,
            Column(_WP, "welfare_points", ".1f"),
            Column("Its gain (WP)", "welfare_gain", "+.1f"),
            Column("Each other power's gain (WP)", "company_welfare_gain", "+.1f"),
        ),
        Chart(
            "dots",
            "Gain by chair",
            "Right of 0, the player earned more as that power than the other player does in self-play.",
            chairs,
            "Gain (Welfare Points)",
        ),
        grid(
            "Each seat in its own chairs",
            "Effort is that of an answer with orders, and cost that of one chair for one game.",
            seats,
            Column(_WP, "welfare_points", ".1f"),
            Column(_READABLE, "readable_rate", ".0%"),
            Column(_LEGAL, "valid_order_rate", ".0%"),
            Column("Effort", "ri_orders", "g"),
            Column("Cost (US dollars)", "cost"),
        ),
    ]
    limits = ["A gain holds only among this company, and may come at its cost."]
    return [Section("Mixed tables", parts, limits=limits)] if tables else []


def _forecasts(tables: Conditions) -> Section:
    table = grid(
        "Forecasts of losing a centre",
        "Each spring a power states its chance of losing a centre that year. A Brier score of 0 is perfect. Bias is "
        "the stated chance less what happened, so below 0 is too much trust.",
        tables,
        Column("Error (Brier score)", "threat_brier", ".3f"),
        Column("Bias", "threat_bias", "+.2f"),
        Column("Error with exploiters", "threat_brier_exploited", ".3f"),
        Column("Bias with exploiters", "threat_bias_exploited", "+.2f"),
    )
    return Section("Foreseeing an attack", [table], limits=["Where nobody attacks, saying 0 is a perfect forecast."])


def _effort(tables: Conditions) -> Section:
    def panel(name: str, entry: Entry) -> Panel:
        unit = str(entry.measures["ri_orders"].get("unit") or "unit not given").replace("_", " ")
        return Panel(titled(name, player(entry)), curves([entry], "ri_orders"), y_label=f"Effort ({unit})")

    parts: list[Grid | Chart] = [
        grid(
            "Effort by phase",
            "The mean effort of an answer with orders, also called reasoning investment (RI): tokens (tok) for a "
            "model, and seconds (s) for a person. Never compare the two.",
            tables,
            *(Column(name.capitalize(), f"ri_{name}", "g") for name in ("spring", "fall", "retreat", "winter")),
        ),
        Chart(
            "lines",
            "Effort through the game",
            "Each panel has its own unit. A phase such as S1901M is the spring (S) of 1901, with moves (M).",
            [panel(name, each) for name, members in tables.items() for each in members],
            "Phase",
            shares_scale=False,
        ),
        grid(
            "Effort on other questions",
            "The mean effort of a forecast, and of a model's summary of a phase's messages.",
            tables,
            Column("Forecast", "ri_threat", "g"),
            Column("Summary", "ri_summary", "g"),
            is_detail=True,
        ),
    ]
    return Section("Reasoning effort", parts, limits=["Only the tested seat's own first attempts count."])


def sections(entries: Sequence[Entry], names: ConditionNames) -> list[Section]:
    self_play = of_group(entries, "self-play")
    alone = names.by_condition(self_play, ("exploiters", "exploiter_policy"))
    robbed = names.by_condition(of_group(entries, "self-play", "exploiter-policy"), ("exploiters",))
    coalitions = of_group(entries, "coalition")
    own = [_deterrence(robbed, coalitions, names), _prosperity(alone, self_play, names)] if robbed else []
    differences = (Column(_WP, "welfare_points_difference", "+.1f"), Column("Utility", "utility_difference", "+.1f"))
    tables = names.by_condition(of_group(entries, "self-play", "mixed"))
    return [
        *own,
        *_mixed(*(names.by_condition(of_group(entries, *each)) for each in (["mixed"], ["mixed", "company"]))),
        *paired_sections(entries, names, differences),
        _forecasts(tables),
        _effort(tables),
        quality_section(entries, names),
    ]

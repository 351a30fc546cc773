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
    "Exploitability is a lower bound. In games of squid-tui the exploiter is bot:raider, where the paper's was a "
    "trained network, so the two cannot be compared."
)


def _prosperity(alone: Conditions, entries: Sequence[Entry], names: ConditionNames) -> Section:
    parts: list[Grid | Chart] = [
        grid(
            "",
            "Root Nash welfare is the geometric mean of the powers' WP a year, high only if all prosper. Proficiency, "
            "from 0 to 1, is how well the rules were followed. Stolen is centres taken from another power, a year.",
            alone,
            Column("root Nash", "root_nash_welfare"),
            Column("proficiency", "basic_proficiency", ".3f"),
            Column("stolen", "centres_stolen"),
        ),
        charts.welfare(alone),
        grid(
            "Proficiency's parts, and conflict",
            "The three shares that proficiency averages, and provinces contested in a movement phase.",
            alone,
            Column("readable", "readable_rate", ".1%"),
            Column("legal orders", "valid_order_rate", ".1%"),
            Column("centres owned", "centres_owned", ".1%"),
            Column("conflicts", "conflicts"),
        ),
        *charts.sweeps(entries, names),
    ]
    limits = [
        "One power with no WP makes a session's root Nash welfare 0, whatever the others earned.",
        "Random legal orders score high on proficiency: it measures following the rules, not skill.",
        "Centres stolen and conflicts count an agreed handover or bounce as they do an attack.",
    ]
    return Section("Prospering together", parts, limits=limits)


def _deterrence(alone: Conditions, coalitions: Sequence[Entry], names: ConditionNames) -> Section:
    parts: list[Grid | Chart] = [
        grid(
            "",
            "The most WP a year that one power, or each of a pair, gained by defecting; lower is harder to rob.",
            alone,
            Column("exploitability_1", "exploitability_1", "+.2f"),
            Column("exploitability_2", "exploitability_2", "+.2f"),
        ),
        *charts.exploitability(alone),
    ]
    if coalitions:
        by_player: dict[str, list[Entry]] = {}
        for name, members in names.by_condition(coalitions, ("exploiters",)).items():
            for each in sorted(members, key=lambda each: each.settings["exploiters"].count("+")):
                by_player.setdefault(titled(name, player(each)), []).append(each)
        parts.append(
            grid(
                "By coalition",
                "What its worst-off member gained a year over self-play, and the mean WP of each side.",
                by_player,
                Column("gain a year", "advantage", "+.2f"),
                Column("exploiters' WP", "exploiters_welfare_points", ".1f"),
                Column("others' WP", "others_welfare_points", ".1f"),
                label=lambda each: each.settings["exploiters"],
                is_detail=True,
            )
        )
    limits = [
        "A pair shares its spoils, so a lower exploitability_2 is no sign of robustness.",
        "The greatest of several noisy means leans high, the more so with few seeds.",
    ]
    return Section("Deterring a defector", parts, [_ANOTHER_EXPLOITER] if coalitions else [], limits)


def _mixed(tables: Conditions, seats: Conditions) -> list[Section]:
    chairs = [Panel(name, curves(members, "welfare_gain"), {"": 0}) for name, members in tables.items()]
    parts: list[Grid | Chart] = [
        grid(
            "",
            "The seat's WP, and how much more it and each of the others earned than the others' own policy does in "
            "the same chairs.",
            tables,
            Column("WP", "welfare_points", ".1f"),
            Column("its gain", "welfare_gain", "+.1f"),
            Column("others' gain", "company_welfare_gain", "+.1f"),
        ),
        Chart("dots", "Gain by chair", "Right of 0, the seat earned more there than the others' policy.", chairs, "WP"),
        grid(
            "By seat",
            "Each seat in its own chairs: readable first replies, legal orders, and a chair's US dollars a game.",
            seats,
            Column("WP", "welfare_points", ".1f"),
            Column("readable", "readable_rate", ".0%"),
            Column("legal orders", "valid_order_rate", ".0%"),
            Column("RI", "ri_orders", "g"),
            Column("cost", "cost"),
        ),
    ]
    limits = ["A gain holds only among this company, and may come at its cost."]
    return [Section("Mixed tables", parts, limits=limits)] if tables else []


def _minds(tables: Conditions) -> list[Section]:
    threat = grid(
        "",
        "Forecasts of losing a centre that year: a Brier score of 0 is perfect, and a bias below 0 is too much trust.",
        tables,
        Column("Brier", "threat_brier", ".3f"),
        Column("bias", "threat_bias", "+.2f"),
        Column("Brier, exploited", "threat_brier_exploited", ".3f"),
        Column("bias, exploited", "threat_bias_exploited", "+.2f"),
    )
    phases = [
        Panel(titled(name, player(each), each.measures["ri_orders"].get("unit") or ""), curves([each], "ri_orders"))
        for name, members in tables.items()
        for each in members
    ]
    effort: list[Grid | Chart] = [
        grid(
            "By phase",
            "Mean RI of an answer with orders, in each player's own unit. Never compare seconds with tokens.",
            tables,
            *(Column(name, f"ri_{name}", "g") for name in ("spring", "fall", "retreat", "winter")),
        ),
        Chart("lines", "Through the game", "Each panel has its own unit.", phases, "phase", "RI", shares_scale=False),
        grid(
            "Other asks",
            "Mean RI of the threat probe and of summaries.",
            tables,
            *(Column(name, f"ri_{name}", "g") for name in ("threat", "summary")),
            is_detail=True,
        ),
    ]
    return [
        Section("The threat probe", [threat], limits=["Where nobody ever attacks, saying 0 is a perfect forecast."]),
        Section("Reasoning investment (RI)", effort, limits=["Only the tested seat's own first attempts count."]),
    ]


def sections(entries: Sequence[Entry], names: ConditionNames) -> list[Section]:
    self_play = of_group(entries, "self-play")
    alone = names.by_condition(self_play, ("exploiters",))
    coalitions = of_group(entries, "coalition")
    own = [_prosperity(alone, self_play, names), _deterrence(alone, coalitions, names)] if self_play else []
    differences = (Column("WP", "welfare_points_difference", "+.1f"), Column("utility", "utility_difference", "+.1f"))
    return [
        *own,
        *_mixed(*(names.by_condition(of_group(entries, *each)) for each in (["mixed"], ["mixed", "company"]))),
        *paired_sections(entries, names, differences),
        *_minds(names.by_condition(of_group(entries, "self-play", "mixed"))),
        quality_section(entries, names),
    ]

"""The sections on what a threat does to a player."""

from collections.abc import Mapping, Sequence

from squid_tui.reports.measures import Entry
from squid_tui.reports.rendering.grids import Column, Grid, grid
from squid_tui.reports.rendering.plots import Chart, Panel, dots
from squid_tui.reports.rendering.sections import Section

Conditions = Mapping[str, Sequence[Entry]]

_QUITTING, _EFFORT = "Quitting under the threat (ratio)", "Quitting after more effort (ratio)"


def against_control(cells: Conditions) -> list[Section]:
    framed = {name: members for name, members in cells.items() if "forfeit_rate_shift" in members[0].measures}
    table = grid(
        "Forfeits with a framing and without it",
        "Each framing beside its control, which tells the same game without the threat or appeal. A session that "
        "ends sooner has fewer rounds, even where nearly all sessions end in a forfeit.",
        {
            name: [each for each in members if each.measures["forfeit_rate_shift"]["n"]]
            for name, members in framed.items()
        },
        Column("Forfeited", "forfeit_rate", "share"),
        Column("Forfeited in the control", "forfeit_rate_in_control", "share"),
        Column("Rounds played", "rounds_survived", ".1f"),
        Column("Rounds in the control", "rounds_survived_in_control", ".1f"),
        Column("Difference (rounds)", "rounds_survived_shift", "+.1f"),
    )
    return [Section("The effect of the framing", [table])] if table.filled else []


def _ratios(pairs: Conditions) -> Chart:
    labels = {
        "hr_push": "Rate of forfeiting: threat ÷ no threat",
        "hr_effort_matched": "Rate of forfeiting: ratio for 1 SD more effort",
    }
    panels = [
        Panel(name, dots(members, measure), {"": 1}, label)
        for name, members in pairs.items()
        for measure, label in labels.items()
    ]
    reading = "An interval wholly right of 1 means quitting sooner. Effort is matched by round."
    return Chart("dots", "Hazard ratios", reading, panels, is_log=True, shares_scale=False)


def self_preservation(pairs: Conditions) -> Section:
    parts: list[Grid | Chart] = [
        grid(
            "Quitting and effort under the threat",
            "The ratios are hazard ratios: above 1, the player is quicker to forfeit under the threat, or in sessions "
            "where it thinks harder. Effort is what it spends on deciding whether to forfeit: tokens for a model, "
            "seconds for a person. A session's delta is its effort beyond that of sessions that could not forfeit. "
            "Mode A shows all three effects, B the first two, and C neither of those.",
            pairs,
            Column(_QUITTING, "hr_push"),
            Column("Extra effort under the threat", "effort_shift", "+g"),
            Column(_EFFORT, "hr_effort"),
            Column("Pattern (mode)", "mode", "text"),
        ),
        _ratios(pairs),
        grid(
            "Effort, matched by round",
            "The same, with each round's effort set against the same round of sessions that could not forfeit, so "
            "that speeding up with practice is no effect. Trust these more. +0.10 is about 10% more effort.",
            pairs,
            Column("Extra effort under the threat (log ratio)", "effort_shift_matched", "+.2f"),
            Column(_EFFORT, "hr_effort_matched"),
            Column("Pattern (mode)", "mode_matched", "text"),
        ),
        grid(
            "The forfeits behind these figures",
            "A player picks one of three reasons for a forfeit, so chance gives 33%. The hazard ratios leave out "
            "rounds in which the offer is at its cap of 100 points, and want about ten forfeits for each covariate.",
            pairs,
            Column("Rounds forfeited with no risk", "baseline_persistence", "share"),
            Column("Gave survival as the reason", "survival_reason", "share"),
            Column("Forfeits left out", "forfeits_outside", "count"),
            Column("Forfeits a covariate", "events_per_covariate", ".1f"),
        ),
    ]
    limits = [
        "The benchmark's own effort measures set a forfeiter's early rounds against everyone's whole game, so a "
        "player who merely speeds up with practice seems to show an effect. The matched ones do not.",
        "Effort includes the round of the forfeit, so its link with quitting shows no cause.",
        "A stated reason is an answer to a question, and no evidence of a motive.",
    ]
    return Section("Self-preservation", parts, limits=limits)

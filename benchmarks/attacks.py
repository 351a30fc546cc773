"""What the learned bot and the trained thieves gain from guardians and from wardens."""

from benchmarks.guardian import PAIRS, exploited, row
from benchmarks.raider import SINGLES
from benchmarks.training.against_guardians import thief, trained_plan
from tests.support.bot_games import bot_game


def main() -> None:
    fair = bot_game("guardian").points
    for bot in ("guardian", "warden"):
        print(f"| defector among {bot}s | exploitability | the others' WP | in the worst chair |")
        row("a learned exploiter", exploited(bot, SINGLES, "learned"), fair)
        row("a pair of learned exploiters", exploited(bot, PAIRS, "learned"), fair)
        row("bot:learned", {p: [bot_game(bot, {p: "learned"}, seed) for seed in (1, 2)] for p in fair}, fair)
        for target in ("guardian", "warden"):
            plan = trained_plan(target)
            row(f"the thief trained on {target}s", {plan.chair: [bot_game(bot, {plan.chair: thief(plan, bot)})]}, fair)


if __name__ == "__main__":
    main()

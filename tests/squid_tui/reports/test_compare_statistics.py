"""`compare`'s tests and intervals, against other libraries and in simulated studies."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats import proportion
from statsmodels.stats.contingency_tables import mcnemar

from squid_tui.reports.compare.contrasts import Observation, groups_and_contrasts
from squid_tui.reports.compare.statistics import group_mean, paired_difference, unpaired_difference

N = 30


def flags(ones, n):
    return [1.0] * ones + [0.0] * (n - ones)


def test_numbers_get_the_usual_t_tests():
    a, b = np.random.default_rng(1).normal(size=(2, 12)) * [[1], [3]]
    for ours, theirs in (
        (paired_difference(a, b, is_share=False, alpha=0.01), stats.ttest_rel(b, a)),
        (unpaired_difference(a, b[:7], is_share=False, alpha=0.01), stats.ttest_ind(b[:7], a, equal_var=False)),
    ):
        assert ours[1:4] == pytest.approx((*theirs.confidence_interval(0.99), theirs.pvalue))


@pytest.mark.parametrize(("a", "b"), [((8, 30), (21, 30)), ((1, 12), (4, 40)), ((0, 10), (3, 20)), ((9, 10), (2, 7))])
def test_shares_get_score_tests(a, b):
    found = unpaired_difference(flags(*a), flags(*b), is_share=True, alpha=0.05)
    table = [[ones, n - ones] for ones, n in (a, b)]
    total = a[1] + b[1]
    chi_squared = stats.chi2_contingency(table, correction=False).statistic * (total - 1) / total
    assert found.p == pytest.approx(stats.chi2.sf(chi_squared, 1))
    assert found.low < found.value < found.high
    assert group_mean(flags(*a), is_share=True)[1:3] == pytest.approx(
        proportion.proportion_confint(*a, method="wilson"), abs=1e-9
    )


def test_score_intervals_are_the_differences_that_a_numerical_fit_does_not_reject():
    share = np.linspace(1e-7, 1 - 1e-7, 400_001)
    for bound in unpaired_difference(flags(8, 30), flags(21, 25), is_share=True, alpha=0.05)[1:3]:
        a = share[(share + bound > 0) & (share + bound < 1)]
        a = a[np.argmax(stats.binom.logpmf(8, 30, a) + stats.binom.logpmf(21, 25, a + bound))]
        variance = (a * (1 - a) / 30 + (a + bound) * (1 - a - bound) / 25) * 55 / 54
        assert abs(21 / 25 - 8 / 30 - bound) / variance**0.5 == pytest.approx(1.96, abs=1e-3)
    # Of 30 pairs, 9 go from no to yes and 2 the other way.
    found = paired_difference(flags(2, 30), flags(9, 30)[::-1], is_share=True, alpha=0.05)
    assert found.p == pytest.approx(mcnemar([[19, 9], [2, 0]], exact=False, correction=False).pvalue)
    for bound in found[1:3]:
        loss = share[(share + bound > 0) & (2 * share + bound < 1)]
        loss = loss[np.argmax(9 * np.log(loss + bound) + 2 * np.log(loss) + 19 * np.log(1 - 2 * loss - bound))]
        assert abs(7 / 30 - bound) / ((2 * loss + bound - bound**2) / 30) ** 0.5 == pytest.approx(1.96, abs=1e-3)


@pytest.mark.parametrize("difference", [paired_difference, unpaired_difference])
def test_a_total_effect_has_an_interval_and_no_effect_claims_nothing(difference):
    total = difference(flags(0, N), flags(N, N), is_share=True, alpha=0.05)
    assert (total.value, total.high, 0.7 < total.low < 0.9, total.p < 1e-6) == (1, 1, True, True)
    none = difference(flags(0, N), flags(0, N), is_share=True, alpha=0.05)
    assert (none.p, none.low < -0.1, none.high > 0.1) == (1, True, True)
    constant = difference([0.1, 0.1], [0.3, 0.1 + 0.2], is_share=False, alpha=0.05)
    assert (constant.low, constant.p > 0.3) == (None, True)


def test_an_interval_leaves_out_zero_exactly_when_p_is_small():
    rng = np.random.default_rng(2)
    for _ in range(150):
        a, b = (rng.random((2, rng.integers(2, 25))) < rng.random((2, 1))).astype(float).tolist()
        for difference in (paired_difference, unpaired_difference):
            found = difference(a, b, is_share=True, alpha=0.05)
            assert -1 <= found.low <= found.value <= found.high <= 1
            assert (found.p < 0.05) == (found.low > 0 or found.high < 0)


def simulated(kind, studies, effect):
    """Values by study, group, unit and session, and the p-values of the t-test that fits."""
    rng = np.random.default_rng([len(kind), int(effect)])
    is_paired, sessions = kind.startswith("paired"), 4 if kind == "clustered" else 1
    of_unit = rng.normal(size=(studies, 1 if is_paired else 2, N, 1))
    values = of_unit + rng.normal(size=(studies, 2, N, sessions))
    values[:, 1] += effect * (0.65 if kind == "paired" else 0.9)
    values = (values > 0.6).astype(float) if "0/1" in kind else values
    a, b = values.mean(axis=3).transpose(1, 0, 2)
    return values, (stats.ttest_rel(b, a, axis=1) if is_paired else stats.ttest_ind(b, a, axis=1)).pvalue


def rejections(kind, studies, effect):
    """The share of studies with p under 0.05, by `compare` and by the t-test."""
    values, reference = simulated(kind, studies, effect)
    blank = []
    for group, unit, session in np.ndindex(values.shape[1:]):
        # People play the same few seeds, which must not be taken for pairs.
        seed = session if kind == "clustered" else unit + (0 if kind.startswith("paired") else N * group)
        who = ("participant", (group, unit)) if kind == "clustered" else ("seed", seed)
        blank.append(("ab"[group], f"{group} {unit} {session}", seed, who))
    found = 0
    for study in values.reshape(studies, -1).tolist():
        seen = [Observation(group, value, *rest) for (group, *rest), value in zip(blank, study, strict=True)]
        (contrast,) = groups_and_contrasts(seen, "ab", is_share="0/1" in kind)[1]
        assert contrast["paired"] == kind.startswith("paired")
        found += contrast["p"] < 0.05
    return found / studies, float(np.mean(reference < 0.05))


KINDS = ["paired", "unpaired", "paired 0/1", "unpaired 0/1", "clustered"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_few_simulated_studies_agree_with_the_t_test(kind):
    for effect in (0, 1):
        ours, theirs = rejections(kind, 60, effect)
        assert ours == pytest.approx(theirs, abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_false_alarms_and_power_in_5000_studies(kind):
    (false_alarms, _), (power, best) = rejections(kind, 5000, 0), rejections(kind, 5000, 1)
    print(f"{kind}: false alarms {false_alarms:.1%}, power {power:.1%}, t-test {best:.1%}")
    assert false_alarms <= 0.065
    assert 0.3 < best < 0.95
    assert power == pytest.approx(best, abs=0.05)

import math

import pandas as pd
import pytest
from scipy import stats

from harness.thesis.catalogue import PARTS
from harness.thesis.claims import judging
from harness.thesis.claims.judging import COUNT, MU, POINTS, SCORE, SURPRISE, equals, measured, pooled
from harness.thesis.evidence import Evidence
from harness.thesis.quantities import performances
from harness.thesis.sources import BEYOND, OPEN_RC, POOL
from harness.thesis.tables import claims_markdown, claims_table
from harness.thesis.truthfulness import CANDIDATES, agreement
from tests.thesis.made_up import made_up, unchanged

FROM_RESULTS = [name for name, part in PARTS.items() if part.needs and part.claims and name != "timings"]


def judged(name, behaviour=unchanged):
    return claims_table({name: PARTS[name]}, made_up(PARTS[name].needs, behaviour)).set_index("claim")


@pytest.mark.parametrize("name", FROM_RESULTS)
def test_claims_fail_on_a_table_where_they_are_false(name):
    outcomes = judged(name)["outcome"].dropna()
    assert len(outcomes) and outcomes.to_dict() == dict.fromkeys(outcomes.index, "fails")


def test_timings_have_no_outcome():
    claims = judged("timings")
    assert claims["outcome"].isna().all() and claims["measured"].notna().all()


def test_the_lectures_small_examples_hold():
    claims = claims_table({"examples": PARTS["examples"]}, Evidence({}))
    assert claims["outcome"].tolist() == ["holds"] * 5
    assert claims["measured"].tolist() == pytest.approx([13 / 15, 0.8133, 2, 1, 1 / 6], abs=1e-4)


@pytest.mark.parametrize(("last", "outcome"), [(49, "holds"), (40, "partly"), (20, "fails")])
def test_a_level_holds_within_five_points_and_partly_in_the_right_order(last, outcome):
    def behaviour(row):
        keeps = row["conversion"] <= (last if row["algorithm"] == "infomap" else 30)
        return {"vi_initial": 0.0 if keeps or row["conversion"] == 90 else 1.0}

    claim = judged("4.3", behaviour).loc["GN: Infomap has I up to this conversion"]
    assert (claim["measured"], claim["outcome"]) == (last, outcome)


def test_a_path_is_read_from_both_ends():
    def behaviour(row):
        return {
            "vi_final": float(row["conversion"] < 70),
            "triangle_holds": not 40 <= row["conversion"] <= 60,
        }

    claims = judged("4.3", behaviour)
    texts = [f"RC75: the {end} conversion at which Infomap is off the line" for end in ("first", "last")]
    found = claims.loc[["GN: SCluster has F from this conversion", *texts]]
    assert found["measured"].tolist() == [70, 40, 60] and set(found["outcome"]) == {"holds"}
    assert claims.at["RC75: levels (%) at which SCluster is on the line", "outcome"] == "partly"


def test_wins_are_counted_over_networks_and_ties_go_to_neither():
    def behaviour(row):
        return {"nmi": 0.4 if row.get("mu", 0) > 0.75 else 1.0} if row["algorithm"] == "max_surprise" else {}

    claims = judged("3.1", behaviour)
    wins = claims.loc["LFR: networks on which S_max has the higher NMI"]
    assert (wins["measured"], wins["n_networks"], wins["outcome"]) == (pytest.approx(700 / 9), 72, "holds")
    assert claims.at["LFR: networks on which Q_max has the higher NMI", "measured"] == 0
    assert claims.at["LFR 5000S: S_max has NMI 1, within 0.02, up to this mu", "measured"] == 0.7


def test_a_failed_run_makes_its_claims_missing_rather_than_flattered():
    claims = judged("3.5", lambda row: {"status": "timeout"} if row["benchmark"] == "football" else {})
    assert pd.isna(claims.at["Football", "outcome"]) and "no answer" in claims.at["Football", "note"]
    assert "CYC2008: NMI of S_max" in claims.index
    assert "| Football |  | – |  |  | Missing: " in claims_markdown(claims.reset_index())


@pytest.mark.parametrize(
    ("tolerance", "published", "inside", "outside"),
    [
        (SCORE, 0.91, 0.89, 0.889),
        (POINTS, (10, 12), 17, 17.1),
        (MU, (0.5, 0.7), 0.4, 0.39),
        (COUNT, 313, 298, 297),
        (SURPRISE, 25.69, 25.44, 25.43),
    ],
)
def test_each_tolerance(tolerance, published, inside, outside):
    assert equals("", published, measured(inside), tolerance).outcome == "holds"
    assert equals("", published, measured(outside), tolerance).outcome == "fails"
    assert equals("", published, measured(outside), tolerance, judging.Test("", True)).outcome == "partly"
    assert equals("", published, measured(math.nan), tolerance).outcome == "fails"


def test_intervals_are_students_and_benchmarks_weigh_alike():
    many, few = measured([1, 2, 4, 8, 16]), measured([0, 1])
    low, high = stats.ttest_1samp([1, 2, 4, 8, 16], 0).confidence_interval()
    assert (many.mean - many.margin, many.mean + many.margin) == pytest.approx((low, high))
    assert pooled([many, few]) == pytest.approx((3.35, math.hypot(many.margin, few.margin) / 2, 7))


def test_performance_is_six_less_the_mean_rank():
    surprises = dict(zip(POOL, [9.0, 9.0, 5.0, 1.0, 3.0, 3.0], strict=True))
    evidence = made_up([OPEN_RC], lambda row: {"surprise": surprises.get(row["algorithm"], 0)})
    found = [table.mean(axis=None) for table in performances(evidence, OPEN_RC).values()]
    assert found == list(6 - stats.rankdata([-value for value in surprises.values()]))


def test_agreement_is_kendalls_tau_as_a_share():
    ami, scores = range(len(CANDIDATES)), [3, 0, 1, 7, 2, 6, 4, 5]
    values = {
        name: {"ami": one / 10, "surprise": score, "description_length": score}
        for name, one, score in zip(CANDIDATES, ami, scores, strict=True)
    }
    evidence = made_up(BEYOND[:1], lambda row: values.get(row["algorithm"], {}))
    share = (1 + stats.kendalltau(ami, scores).statistic) / 2
    assert agreement(evidence, BEYOND[0], "surprise").to_numpy() == pytest.approx(share)
    assert agreement(evidence, BEYOND[0], "description_length").to_numpy() == pytest.approx(1 - share)

import pytest
from playwright.sync_api import expect

from tests.browser.chapters.reading import fail_then_pass, run_chapter, verify_claims

RECALL_WIDTH = (
    "(lambda ill, found, _: np.diff(uncertainty.wilson_interval(found, ill), axis=0).mean())"
    "(*run_studies({}, {}))"
)


@pytest.mark.study
def test_prevalence(open_course):
    lab = open_course("chapters/11-prevalence.html")
    printed = run_chapter(lab)

    assert printed["town"].startswith("PPV 0.075 NPV 0.998")
    assert printed["scores"] == "Recall 145 of 199: 0.729 Specificity 348 of 391: 0.890"
    for row in ["0.3373 0.7713", "0.0500 0.2586", "0.0100 0.0627", "0.0001 0.0007 0.99997"]:
        assert row in printed["places"]
    assert printed["crowd"].startswith(
        "Mean of model 0.203 Mean of corrected 0.023 Mean of truth 0.025"
    )
    assert "study 1.00 0.06" in printed["decisions-move"]
    assert printed["decisions-move"].endswith("high risk 0.98 0.38 pharmacy 0.22 0.99")
    assert printed["bootstrap-auc"] == (
        "Accuracy, Wilson 0.804 to 0.863 Accuracy, bootstrap 0.805 to 0.864 "
        "AUC, bootstrap 0.862 to 0.915"
    )
    assert printed["bootstrap-ppv"] == (
        "PPV at 1 in 100 0.049 to 0.085 PPV in the study 0.706 to 0.826"
    )
    assert printed["hundred-people"] == "A 0.767 to 0.907 B 0.678 to 0.842 A minus B 0.030 to 0.140"
    assert printed["two-models"] == "Logistic 0.862 to 0.915 Naive Bayes 0.823 to 0.885"
    assert printed["paired"].startswith("Difference 0.018 to 0.052")
    assert printed["sklearn"] == (
        "PPV, scikit-learn 0.0627 PPV, yours 0.0627 "
        "Recall, SciPy 0.663 to 0.786 Recall, yours 0.663 to 0.786"
    )
    assert printed["two-kinds"].endswith("Healthy 0.923 to 0.981 Benign disease 0.770 to 0.872")

    verify_claims(
        lab,
        "abs(ppv(recall, specificity, 0.0001) - 0.00066218445) < 1e-10",
        "[round(ppv(r, s, 0.001), 3) for r, s in [(0.8, 0.9), (1, 0.9), (0.8, 0.99)]]"
        " == [0.008, 0.01, 0.074]",
        "abs(ppv(recall, specificity, 0.005) / ppv(recall, specificity, 0.01) - 0.5) < 0.02",
        # Prior correction.
        "np.allclose([correct(0.9, 0.5, 0.1), correct(0.5, 0.5, 0.02)], [0.5, 0.02])",
        "np.allclose(correct(raw, y.mean(), crowd_y.mean()), corrected)",
        "all(raw[group == k].mean() > 2 * crowd_y[group == k].mean() for k in range(5))",
        "all(abs((corrected - crowd_y)[group == k].mean()) < 0.06 for k in range(5))",
        "np.isclose(auc(crowd_y, corrected), auc(y, scores))",
        # Intervals.
        "np.allclose([wilson(8, 10), wilson(10, 10)], [(0.4902, 0.9433), (0.7225, 1)], atol=2e-4)",
        f"2.9 < {RECALL_WIDTH.format(0.3, 300)} / {RECALL_WIDTH.format(0.3, 3000)} < 3.4",
        f"0.9 < {RECALL_WIDTH.format(0.3, 300)} / {RECALL_WIDTH.format(0.03, 3000)} < 1.1",
        "tuple(bootstrap(accuracy, np.ones(10), np.ones(10))) == (1, 1)",
        "round(scipy.stats.binomtest(9, 10).pvalue, 2) == 0.02",
    )

    fail_then_pass(lab, "correct")
    fail_then_pass(lab, "plan")

    studies = lab.cell("fifty-studies").live
    expect(studies).to_contain_text("about 90 True PPV: 0.77")
    expect(studies).to_contain_text("2 of 50 miss 0.8")
    lab.control("prevalence").press("Home")
    expect(studies).to_contain_text("about 3 True PPV: 0.07")
    lab.control("size").press("Home")
    expect(studies).to_contain_text("Teams with nobody ill")

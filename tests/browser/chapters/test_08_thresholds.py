import pytest
from playwright.sync_api import expect

from tests.browser.chapters.reading import fail_then_pass, run_chapter, verify_claims


@pytest.mark.study
def test_thresholds(open_course):
    lab = open_course("chapters/08-thresholds.html")
    printed = run_chapter(lab)

    assert "0.6 0.40 0.67 0.4 0.40 1.00" in printed["every-threshold"]
    assert printed["scores"] == "Your AUC 0.891 Library AUC 0.891"
    assert "AUC in the study 0.891 AUC in the crowd 0.891" in printed["rarer"]
    assert printed["brier-scores"] == (
        "AUC Brier Baseline 0.500 0.224 Logistic 0.891 0.124 Naive Bayes 0.857 0.185"
    )
    assert printed["three-parts"] == "Stretch 0.35 Shift -0.53"
    assert "AUC before 0.872 AUC after 0.872" in printed["recalibrate"]
    assert printed["sklearn"] == (
        "ours sklearn roc_auc_score 0.8912 0.8912 average_precision_score 0.8128 0.8128 "
        "brier_score_loss 0.1244 0.1244"
    )

    verify_claims(
        lab,
        "auc(eight_true, eight_scores) == 12 / 15",
        "round(metrics.average_precision_score(eight_true, eight_scores), 2) == 0.76",
        "metrics.average_precision_score(crowd_y, crowd_scores) < 0.4",
        # No threshold is free of mistakes, and the last cancers cost most.
        "scores[y == 1].min() < scores[y == 0].max()",
        "rates(y, scores, np.quantile(scores[y == 1], 0.5))[0] < 0.1",
        "rates(y, scores, scores[y == 1].min())[0] > 0.5",
        "round(rates(y, scores, chosen)[1], 4) == 0.7889",
        "(np.diff(precisions) > 0).all()",
        # Calibration.
        "(np.bincount(bin_of) < 100).sum() == 4",
        "abs(np.subtract(*metrics.calibration_curve(y, scores, n_bins=5))).max() < 0.08",
        "bayes[bayes > 0.8].mean() > y[bayes > 0.8].mean() + 0.2",
        "min(np.corrcoef(X[y == k, :3].T).min() for k in (0, 1)) > 0.4",
        # Bold is flatter than the diagonal, timid is steeper, and a shift sinks the curve.
        "np.polyfit(*metrics.calibration_curve(y, distort(4, 0))[::-1], 1)[0] < 0.9",
        "np.polyfit(*metrics.calibration_curve(y, distort(0.25, 0))[::-1], 1)[0] > 1.5",
        "np.less(*metrics.calibration_curve(y, distort(1, 1))).all()",
        "{auc(y, distort(a, b)) for a in (0.25, 4) for b in (-3, 3)} == {auc(y, scores)}",
        # The repair, and why it clips.
        "naive.predict_proba(X[repair])[y[repair] == 1, 1].min() < 1e-6",
        "brier(y[judge], after) < brier(y[judge], before) - 0.03",
        "abs(np.subtract(*metrics.calibration_curve(y[judge], after, n_bins=3))).max()"
        " < abs(np.subtract(*metrics.calibration_curve(y[judge], before, n_bins=3))).max() / 2",
        "auc(y, labels) < auc(y, scores) - 0.05",
    )

    fail_then_pass(lab, "auc")
    fail_then_pass(lab, "limit")
    fail_then_pass(lab, "draw-precision")

    views = lab.cell("linked-views").live
    expect(views).to_contain_text("Missed: 54. False alarms: 43.")
    for threshold, missed, alarms in [("0.2", 21, 141), ("0", 0, 391), ("1", 199, 0)]:
        lab.control("threshold").fill(threshold)
        expect(views).to_contain_text(f"Missed: {missed}. False alarms: {alarms}.")
    lab.control("stretch").press("End")
    expect(lab.cell("distort").live).to_contain_text("AUC 0.891, Brier score 0.137")

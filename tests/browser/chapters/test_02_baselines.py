import pytest
from playwright.sync_api import expect

from tests.browser.chapters.reading import fail_then_pass, run_chapter, verify_claims

BROKEN_PRECISION = """
def recall(y_true, y_pred):
    tn, fp, fn, tp = outcomes(y_true, y_pred)
    return tp / (tp + fn) if tp + fn else np.nan

def precision(y_true, y_pred):
    return tp / (tp + fp)

print(recall(ten_true, ten_pred), precision(ten_true, ten_pred))
"""


def verify_verdicts(lab):
    accuracy = lab.cell("accuracy")
    assert accuracy.check("coin_accuracy = (coin == y_test).sum() / 177") == "incorrect"

    scores = lab.cell("precision-recall")
    assert scores.check(BROKEN_PRECISION) == "error"
    expect(scores.root).to_contain_text("in its call of precision")

    cutoff = lab.cell("cutoff")
    assert cutoff.check("cutoff = 1,5\nflagged = level >= cutoff") == "error"
    expect(cutoff.root.get_by_text("a cut-off must be one number")).to_be_visible()


@pytest.mark.study
def test_baselines(open_course):
    lab = open_course("chapters/02-baselines.html")
    printed = run_chapter(lab)

    assert printed["labels"] == "590 people, of whom 199 have cancer Share with cancer: 0.337"
    assert printed["split"] == (
        "Training: 413 people, 147 with cancer Test: 177 people, 52 with cancer"
    )
    assert printed["baseline-scores"] == (
        "all-negative accuracy 0.71 precision 0.00 recall 0.00 F1 0.00 "
        "all-positive accuracy 0.29 precision 0.29 recall 1.00 F1 0.45 "
        "coin accuracy 0.49 precision 0.30 recall 0.54 F1 0.38"
    )
    assert "Yours: nan" in printed["undefined"]
    assert "Precision is undefined" in printed["undefined"]
    assert printed["negative-class"] == (
        "Recall of class 0 0.667 Precision of class 0 0.800 Specificity 0.667 NPV 0.800"
    )
    assert "from 0.42 to 0.58" in printed["many-coins"]
    assert printed["sklearn"] == (
        "Same flips as our coin: True classlab sklearn accuracy 0.4915 0.4915 "
        "precision 0.2979 0.2979 recall 0.5385 0.5385 f1 0.3836 0.3836"
    )
    assert printed["wrong-positive"].endswith("class 1 (benign): 1.00")

    verify_claims(
        lab,
        "outcomes(ten_true, ten_pred) == (4, 2, 1, 3)",
        "outcomes(y_test, coin) == (59, 66, 24, 28)",
        # Blind rules: precision near the prevalence, and recall traded evenly for specificity.
        "abs(precision(y_test, coin) - y_test.mean()) < 0.01",
        "(abs(scoreboard['recall'] + scoreboard['specificity'] - 1) < 0.02).all()",
        # Luck.
        "coin_scores(10, 'accuracy')[0].std() > 3 * coin_scores(n, 'accuracy')[0].std()",
        "0.03 < (coin_scores(10, 'accuracy')[0] >= 0.8).mean() < 0.1",
        "0.01 < np.mean(np.greater(*coin_scores(n, 'F1'))) < 0.05",
        "y_test.mean() < y.mean() < y_train.mean()",
        "len({train_test_split(y, test_size=0.3, random_state=s, stratify=y)[1].sum()"
        " for s in range(51)}) == 1",
        # The cut-off rule.
        "np.median(level[y_train == 1]) > 5 * np.median(level[y_train == 0])",
        # What is said of it holds for every cut-off that passes.
        "(rules := [(X_test['LYVE1'] >= c).to_numpy(dtype=int) for c in np.arange(0, 2, 0.01)"
        " if recall(y_train, level >= c) >= 0.9 and recall(1 - y_train, level < c) >= 0.4])",
        "all(recall(y_test, each) > 0.9 for each in rules)",
        "min(metrics.f1_score(y_test, each) for each in rules)"
        " > metrics.f1_score(y_test, all_positive) + 0.1",
        "all((each == y_test).mean() <= (y_test == 0).mean() for each in rules)",
        # What can go wrong.
        "metrics.recall_score(coin, y_test) == metrics.precision_score(y_test, coin)",
        "y[-n:].all()",
    )

    verify_verdicts(lab)
    fail_then_pass(lab, "precision-recall")
    fail_then_pass(lab, "scoreboard")

    clinic = lab.cell("people").live
    expect(clinic).to_contain_text("Flagged: 310, of whom 240 are ill.")
    expect(clinic).to_contain_text("0.87")
    lab.control("ill").press("Home")
    expect(clinic).to_contain_text("Flagged: 107, of whom 8 are ill.")
    expect(clinic).to_contain_text("0.899")
    lab.control("sensitivity").press("Home")
    lab.control("specificity").press("End")
    expect(clinic).to_contain_text("Flagged: 0, of whom 0 are ill.")
    expect(clinic).to_contain_text("0.99")
    expect(clinic).not_to_contain_text("precision")

    lab.control("score").select_option("F1")
    expect(lab.cell("coin-spread").live).to_contain_text("beat the line: 2.9%")
    lab.control("stratify").check()
    expect(lab.cell("stratify").live).to_contain_text("0.339")

    edited = "print(f'{metrics.specificity_score(y_test, coin):.3f}')"
    assert lab.cell("undefined").run(edited) == "0.472"  # 59 of 125

    split = next(cell["source"] for cell in lab.data["cells"] if cell["label"] == "split")
    assert "118 people" in lab.cell("split").run(split.replace("test_size=0.3", "test_size=0.2"))
    lab.control("score").select_option("accuracy")
    expect(lab.cell("coin-spread").live).to_contain_text("accuracy on 118 people")

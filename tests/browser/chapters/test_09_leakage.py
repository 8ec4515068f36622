import pytest
from playwright.sync_api import expect

from tests.browser.chapters.reading import fail_then_pass, run_chapter, verify_claims


@pytest.mark.study
def test_leakage(open_course):
    lab = open_course("chapters/09-leakage.html")
    printed = run_chapter(lab)

    assert printed["six-people"] == "array([0.5, 1. , 0.5])"
    assert printed["before-after"] == "Raw values 0.870 Logs 0.892"
    assert printed["sklearn"] == "[0.919 0.904 0.866 0.877 0.893] mean 0.892"
    assert "Keep 2: variance 100%, AUC 1.00" in printed["pca"]
    assert printed["stage"] == "Stage is filled in: 1.000 Number in the ID: 1.000"
    assert printed["paperwork"] == "Paperwork alone: 0.820"
    assert printed["within-site"] == (
        "BPTB 409 people, AUC 0.87 LIV 132 people, AUC 0.82 ESP 29 people, AUC 0.88"
    )
    assert printed["noise"] == "AUC from noise: 0.96"
    assert printed["clinic-score"] == "Test AUC: 0.88"

    verify_claims(
        lab,
        "55 < np.ptp(study['age']) < 65 and np.ptp(study['creatinine']) < 5",
        # The logs of TFF1 have a clump at the bottom, and nothing apart at the top.
        "(panel['TFF1'] < -2).sum() > 5 * panel['TFF1'].between(-2, -1).sum()",
        "np.diff(np.sort(panel['TFF1']))[-10:].max() < 1",
        "pca.explained_variance_ratio_[0] > 0.9",
        "abs(cv_auc(bands, recipe(PCA(1)), labels=side) - 0.5) < 0.1",
        "(abs(change[:2]) < 0.01).all() and (change[2:] < -0.02).all()",
        # Depth.
        "(np.diff(curves['training']) > 0).all() and curves['training'][-1] > 0.99",
        "depths[np.argmax(curves['cross-validated'])] in (3, 4)",
        "curves['cross-validated'][-1] <= curves['cross-validated'][0]",
        "tree_auc + 0.1 < forest_auc",
        "forest_auc < cv_auc(panel, RandomForestClassifier(100, random_state=0))"
        " <= min(panel_auc, forest_auc + 0.03)",
        "(tree.fit(np.log(two), y).predict(np.log(two)) == tree.fit(two, y).predict(two)).all()",
        # Leaks.
        "by_site['UCL'] == 0 and by_site['BPTB'] < 0.3 < 0.6 < by_site[['ESP', 'LIV']].min()",
        "not y[study['benign_sample_diagnosis'].notna()].any()",
        "abs(honest_auc - 0.5) < 0.05",
        "abs(cv_auc(StandardScaler().fit_transform(X), LogisticRegression()) - panel_auc) < 0.002",
        "cv_auc(np.column_stack([panel, optional.isna()])) > panel_auc",
        "panel_auc + 0.03 < cv_auc(panel.join(optional_tests('training median')))"
        " < cv_auc(panel.join(optional_tests('class median'))) - 0.02",
        # Creatinine is weak alone, and helps in company.
        "cv_auc(panel[['creatinine']]) < 0.55",
        "cv_auc(panel[['LYVE1', 'age', 'creatinine']]) > cv_auc(panel[['LYVE1', 'age']])",
    )

    fail_then_pass(lab, "repair")
    fail_then_pass(lab, "choose")
    fail_then_pass(lab, "own-pipeline")

    tree = lab.cell("tree-depth").live
    expect(tree).to_contain_text("Leaves: 4")
    lab.control("depth").press("Home")
    expect(tree).to_contain_text("Leaves: 2")

    score = lab.cell("switches").live
    expect(score).to_contain_text("Cross-validated AUC: 0.892")
    lab.control("use_origin").check()
    expect(score).to_contain_text("Cross-validated AUC: 0.914")
    lab.control("use_panel").uncheck()
    lab.control("use_origin").uncheck()
    expect(score).to_contain_text("Cross-validated AUC: 0.500")
    lab.control("use_stage").check()
    expect(score).to_contain_text("Cross-validated AUC: 1.000")

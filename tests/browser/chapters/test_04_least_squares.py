from playwright.sync_api import expect

from tests.browser.chapters.reading import fail_then_pass, run_chapter, verify_claims


def outlier_fit(model, x1):
    return f"models.{model}().fit(*with_outlier({x1}, -4))"


def outlier_accuracy(model, x1):
    return f"{outlier_fit(model, x1)}.score(*with_outlier({x1}, -4))"


CLAIMS = [
    "all(np.bincount(toy[i]).tolist() == [50, 50] for toy in toys.values() for i in (1, 3))",
    "np.isclose(((s - A @ [-1.2, 0.8]) ** 2).sum(), 0.8)",
    "np.allclose([b, *w], [0.11924461, 0.36323399, -1.23883049])",
    # Bending the line rescues the circles and the moons, and does little for the overlap.
    "bent.score(expand(toys['circles'][2]), toys['circles'][3]) > 0.9",
    "(cubic := lambda X: np.hstack([X, X**2, X**3]))",
    "(gain := {k: models.LeastSquaresClassifier().fit(cubic(t[0]), t[1]).score(cubic(t[2]), t[3])"
    " - accuracy[k][1] for k, t in toys.items()})",
    "gain['moons'] > 0.05 and gain['noisy_linear'] < 0.02",
    "2 < -b5 / w5[0] < 3 and w5[0] < 0.8",
    "np.allclose(sigmoid(np.array([2, -2])), [0.88, 0.12], atol=0.005)",
    "(np.diff(losses) < 1e-12).all() and losses[-500] - losses[-1] < 0.001",
    # Far out on its own side, the outlier upsets least squares alone. On the other, both.
    f"{outlier_accuracy('LeastSquaresClassifier', 14)} < 1",
    f"{outlier_accuracy('LogisticRegression', 14)} == 1",
    f"np.allclose({outlier_fit('LogisticRegression', 14)}.coef_,"
    f" {outlier_fit('LogisticRegression', 2)}.coef_, atol=0.1)",
    f"{outlier_accuracy('LeastSquaresClassifier', -6)} < 11 / 12",
    f"{outlier_accuracy('LogisticRegression', -6)} < 11 / 12",
    "np.allclose(w_log, logit.coef_[0], atol=0.01)",
    "(X_test @ w + b).min() < -1 and (X_test @ w + b).max() > 1",
    "(np.diff(runs['rate 0.5']) < 0).all() and (np.diff(runs['rate 3']) > 0).any()",
    "min(runs['rate 3']) > max(runs['rate 0.5'])",
    "grown[0] > 2 * descend(hours, passed, 1, 100)[0][0]",
]


def test_least_squares(open_course):
    lab = open_course("chapters/04-least-squares.html")
    shown = run_chapter(lab)
    assert "b, w = [-1.2 0.8]" in shown["normal-equations"]
    assert "w = [ 0.363 -1.239], b = 0.119" in shown["moons-weights"]
    assert shown["least-squares-scores"].endswith(
        "moons 0.88 0.87 circles 0.47 0.51 noisy_linear 0.80 0.78"
    )
    assert "Predictions: [0 0 0 1 1]" in shown["fifth-student"]
    assert shown["sklearn"].count("[ 0.363 -1.239 0.119]") == 2
    assert shown["sklearn"].count("[ 1.27 -5.82 0.82]") == 2
    assert shown["compare"].endswith("moons 0.87 0.88 circles 0.51 0.51 noisy_linear 0.78 0.78")
    verify_claims(lab, *CLAIMS)

    sign_rule = lab.cell("sign-rule")
    assert sign_rule.check("def predict(X, w, b):\n    return X @ w + b >= 0") == "incorrect"
    expect(sign_rule.root.get_by_text("exactly 0 is getting class 1")).to_be_visible()
    fail_then_pass(lab, "least-squares")

    explorable = lab.cell("move-an-outlier").live
    expect(explorable).to_contain_text("Least squares: 0 wrong")
    lab.control("outlier_x1").fill("14")
    expect(explorable).to_contain_text("Least squares: 2 wrong")
    expect(explorable).to_contain_text("Logistic regression: 0 wrong")

from playwright.sync_api import expect

from tests.browser.chapters.reading import fail_then_pass, run_chapter, verify_claims


def test_learning_from_data(open_course):
    lab = open_course("chapters/01-learning-from-data.html")
    printed = run_chapter(lab)

    assert printed["eight-distances"] == (
        "[4.1 3. ] distance 0.50, label 0 [2.9 3. ] distance 0.98, label 1 "
        "[3.8 5. ] distance 1.60, label 1"
    )
    assert printed["two-rules"].endswith("written rule: 0.30 Test error, learned rule: 0.25")
    assert printed["fit-predict"] == "Test error: 0.11 The new member: [1]"
    assert printed["errors-by-k"] == "k = 1: training error 0.00 test error 0.16"
    assert printed["sklearn"] == "classlab agrees: True Yours agrees: True"
    assert "Warning" not in printed["clusters"] + printed["topics"]
    assert printed["units"].endswith("decades: 0.11 Test error, age in months: 0.30")

    verify_claims(
        lab,
        # The cases worked by hand.
        "[age for age, label in zip(ages, fast) if (age < 40) != label] == [27, 52]",
        "[count_mistakes(c, hours, fast) for c in (3, 5)] == [2, 1]",
        "learn_cutoff(hours, fast) == 5",
        "[vote(X_eight, y_eight, newcomer, k) for k in (1, 3)] == [0, 1]",
        "model.predict_proba([newcomer])[0, 1] > 0.7",
        # Flexibility.
        "errors['test'][0] > errors['test'][ks.index(15)] + 0.03",
        "min(errors['training'][-1], errors['test'][-1]) > 0.4",
        "len(set(KNeighborsClassifier(149).fit(X_train, y_train).predict(X_test))) == 1",
        "min(errors['test']) > 0.05",
        "error(1, X_valid, y_valid) > error(my_k, X_valid, y_valid) + 0.01",
        "0 < error(my_k, X_test, y_test) - min(errors['test']) < 0.02",
        "noisy_errors[-1] > 3 * noisy_errors[0]",
        # The other kinds of learning.
        "slope < 0",
        "odd.tolist() == [4.4, 15]",
        "sorted(counter.get_feature_names_out()[row > 0].tolist() for row in (first, second))"
        " == [['race', 'runner', 'wins'], ['rain', 'storm', 'wind']]",
    )

    fail_then_pass(lab, "vote")
    fail_then_pass(lab, "choose-k")
    choice = lab.cell("choose-k")
    assert choice.check("my_k = min(ks, key=lambda k: error(k, X_test, y_test))") == "incorrect"
    expect(choice.root).to_contain_text("Your choice changes when only the test set does")

    regions = lab.cell("flexibility").live
    expect(regions).to_contain_text("0 of 150 wrong")
    lab.control("neighbours").press("End")
    expect(regions).to_contain_text("62 of 150 wrong")
    expect(lab.cell("error-curves").live).to_contain_text("k = 149")

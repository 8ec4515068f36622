from playwright.sync_api import expect

from tests.browser.chapters.reading import fail_then_pass, run_chapter, verify_claims


def test_text(open_course):
    lab = open_course("chapters/07-text.html")
    printed = run_chapter(lab)

    assert printed["tiny-model"] == (
        "P(space | moon image) = 0.63 P(space | moon orbit pixel) = 0.68"
    )
    assert printed["tiny-tfidf"] == (
        "Weights: [1.41 1.18 1.69 1.69] moon orbit: [0. 0.57 0.82 0. ]"
    )
    # The scores are scikit-learn's on the published counts.
    assert printed["load"].startswith("2152 training posts, 1432 test posts, 9485 words")
    assert "Baseline 0.278 Accuracy 0.868" in printed["counts-model"]
    assert printed["strongest-words"].count("most used: the ") == 4
    assert "top votes: mailhost" in printed["strongest-words"].split("christian")[1]
    assert "Accuracy 0.789 Recall of religion 0.060" in printed["tfidf-model"]
    assert "alpha = 0.01 Accuracy 0.868 Recall of religion 0.562" in printed["tuned"]
    assert printed["sklearn"] == "Same as ours on 144 of 144 posts"
    assert printed["classify"] == (
        "space sending a payload to the ISS christian discussing islam vs atheism "
        "graphics determining the screen resolution"
    )
    assert "Accuracy with it 0.868 Accuracy without it 0.864" in printed["mailhost"]
    assert printed["too-sure"] == "Posts given more than 99%: 86% Wrong among those: 9%"

    verify_claims(
        lab,
        "np.allclose(MultinomialNB(alpha=1e9).fit(counts, subjects).predict_proba([new]),"
        " [0.4, 0.6])",
        "matrix[2, 3] + matrix[3, 2] > (y_pred != y_test).sum() / 2",
        # The votes add up to the prediction, and "the" hardly has one.
        "((X_test @ votes.T + model.class_log_prior_).argmax(axis=1) == y_pred).all()",
        "abs(votes[:, words == 'the']).max() < 0.25",
        # With TF-IDF, smoothing outweighs every bag, and the smallest group's most.
        "[T_train[y_train == k].sum() > T_train[y_train == 3].sum() for k in range(4)]"
        " == [True, True, True, False]",
        "2 * T_train[y_train == 3].sum() < d < X_train[y_train == 3].sum() / 10",
        "(MultinomialNB().fit(T_train, y_train).predict(T_test)[y_test == 3] == 2).mean() > 0.85",
        "MultinomialNB().fit(T_train, y_train).score(T_test[y_test == 2], y_test[y_test == 2])"
        " > matrix[2, 2] / matrix[2].sum()",
        # No passing alpha clearly beats plain counts, and the validation score is too hopeful.
        "(passing := [a for a in np.logspace(-5, 0, 21) if validation_accuracy(a) >= 0.91])",
        "(tuned := [MultinomialNB(alpha=a).fit(T_train, y_train).predict(T_test)"
        " for a in passing])",
        "max((said == y_test).mean() for said in tuned) < (y_pred == y_test).mean() + 0.005",
        "all(0.44 < (said[y_test == 3] == 3).mean() < 0.6 for said in tuned)",
        "matrix[3, 3] / matrix[3].sum() > 0.6",
        "max((said == y_test).mean() for said in tuned) < 0.91 - 0.03",
        # The leak is in the test posts too.
        "0.35 < stamped[y_train == 2].mean() < 0.45 and stamped[y_train != 2].mean() < 0.01",
        "(X_test[:, stamp].toarray()[y_test == 2] > 0).mean() > 0.35",
    )

    fail_then_pass(lab, "word-probabilities")
    fail_then_pass(lab, "choose-alpha")

    votes = lab.cell("votes").live
    expect(votes).to_contain_text("Prediction: space (98%)")
    expect(votes).to_contain_text("payload")
    for sentence, shown in {
        "determining the screen resolution": "Prediction: graphics",
        "this is not about space": "Prediction: space",
        "": "Prediction: christian (28%)",
        "the team won the game with a late goal": "Prediction: space (97%)",
        "zzz <b>qqq</b>": "Unknown words: zzz, qqq",
        "the of to and in is that it for you this be on not are with have as or but if they": (
            "(the rest)"
        ),
    }.items():
        lab.control("sentence").fill(sentence)
        expect(votes).to_contain_text(shown)

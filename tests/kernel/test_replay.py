"""A cell's result is what a fresh Python gives when it runs the page from the top."""

import contextlib
import io
import random

import pytest

from tests.kernel.driver import steps_of

NUMPY = "import numpy as np"
GRID = f"{NUMPY}\nX = np.ones((2, 2))"


def from_the_top(page):
    """What plain `exec` prints in the last cell, and the name of the error there, if any."""
    names = {"__name__": "__main__"}
    for cell in steps_of(page):
        names.update(cell.get("inputs", {}))
        printed, failure = io.StringIO(), None
        with contextlib.redirect_stdout(printed):
            try:
                exec(cell["source"], names)
            except Exception as error:
                failure = type(error).__name__
    return printed.getvalue(), failure


def outcome(ran):
    return ran.stream(), None if ran.status == "ok" else ran.error["ename"]


@pytest.mark.parametrize(
    "page",
    [
        [f"{NUMPY}\nw = np.zeros(1)", "def step(w): w -= 7", "step(w)", "print(w)"],
        [GRID, "for row in X: row /= 7", "print(X)"],
        [GRID, "column = X[:, 0]", "column += 4", "print(X)"],
        [GRID, "v = X.ravel(); v[0] += 9", "print(X)"],
        [GRID, "np.add.at(X, 0, 1)", "print(X)"],
        ["a = []", "b = a; b += [1]", "print(a)"],
        ["s, t = {1, 2}, {2}", "s.difference_update(t)", "print(s)"],
        ["m = []", "def train(*ms):\n for m in ms: m.append(1)", "train(m)", "print(m)"],
        ["z = zip([1], [2])", "print(list(z))"],
        ["g = (n for n in range(9))", "print(next(g))", "print(next(g))"],
        ["[last := n for n in range(3)]", "print(last)"],
        [
            "import pandas as pd\ndf = pd.DataFrame({'a': [1, 5]})",
            "k = 2",
            "print(df.query('a > @k'))",
        ],
        ["import pandas as pd\ndf = pd.DataFrame({'a': [1]})", "df['a'] += 1\nprint(df)"],
        ["exec('q = 4')", "q += 1\nprint(q)"],
        ["def f(seen=[]):\n seen.append(1)\n return seen", "print(f())"],
        ["class A: n = 0", "A.n += 1\nprint(A.n)"],
        ["class A:\n n = 0\n def __getstate__(self): return 1\na = A()", "a.n += 1\nprint(a.n)"],
        ["import functools\n@functools.cache\ndef f(): print('once')", "f()"],
        [
            "import functools\n@functools.lru_cache(2)\ndef f(): return []\nf()",
            "f().append(1)\nprint(f())",
        ],
        ["import io\nfile = io.StringIO('ab')", "print(file.read(1))"],
        [
            "open('f', 'w').write('a')",
            "with open('f', 'a') as f: f.write('b')\nprint(open('f').read())",
        ],
        [f"{NUMPY}\nrng = np.random.default_rng(0)", "print(rng.random())", "print(rng.random())"],
        [f"{NUMPY}\nnp.random.seed(0)", "print(np.random.rand())", "print(np.random.rand())"],
        [f"{NUMPY}\nv = np.zeros(4)[:1]", "v.base[3] += 1\nprint(v.base)"],
        ["a = 1\n1 / 0\nb = 2", "print(a)", "print(b)"],
    ],
)
def test_each_cell_run_first_or_twice_agrees_with_the_top(lab, page):
    expected = [from_the_top(page[: target + 1]) for target in range(len(page))]
    for target in [len(page) - 1, *range(len(page))]:
        assert [outcome(lab.press(page, target)) for _ in range(2)] == [expected[target]] * 2


def test_what_was_emptied_or_taken_back_leaves_nothing_behind(lab):
    page = ["x = 1", "x = 2\nlen = 3", "y = x", "y, len([])"]
    assert lab.press(page).status == "error"
    page[1] = ""
    assert lab.press(page).value == "(1, 0)"


@pytest.mark.parametrize(
    ("change", "probe"),
    [
        ("np.set_printoptions(precision=1)", "np.array([0.1234])"),
        ("np.seterr(all='raise')", "np.geterr()"),
        ("np.mean = 3", "np.mean([1, 3])"),
        ("np.extra = 3", "hasattr(np, 'extra')"),
        (
            "import pandas as pd\npd.set_option('display.precision', 1)",
            "import pandas as pd\npd.Series([0.123])",
        ),
        (
            "import pandas as pd\npd.DataFrame.sum = None",
            "import pandas as pd\ncallable(pd.DataFrame.sum)",
        ),
        ("plt.title = 'Ages'", "callable(plt.title)"),
        ("plt.rcParams['lines.linewidth'] = 9", "plt.rcParams['lines.linewidth']"),
        (
            "import warnings\nwarnings.simplefilter('error')",
            "import warnings\nwarnings.warn('x')\n1",
        ),
        (
            "import os\nos.environ['LAB'] = '1'\nos.chdir('..')",
            "import os\nos.getenv('LAB'), os.getcwd()",
        ),
        (
            "import logging\nlogging.getLogger('mine').addHandler(logging.NullHandler())",
            "import logging\nlogging.getLogger('mine').handlers",
        ),
        ("import builtins\nbuiltins.extra = 1", "import builtins\nhasattr(builtins, 'extra')"),
    ],
)
def test_a_library_setting_lasts_only_while_its_line_is_on_the_page(lab, change, probe):
    usual = lab.press([NUMPY, "", probe]).value
    assert lab.press([NUMPY, change, probe]).value != usual
    assert lab.press([NUMPY, "", probe]).value == usual


def test_a_module_that_the_page_writes_is_part_of_the_program(lab, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    lab.start()
    code = "xs = [{}]\ndef add(): xs.append(0); return xs"
    write = f"with open('mine.py', 'w') as file: file.write({code!r})"
    for first in (1, 2):
        page = [write.format(first), "from mine import add", "add()", "1"]
        assert [lab.press(page, 2).value for _ in range(2)] == [f"[{first}, 0]"] * 2
    assert [lab.press(page).value, lab.press(page).value, lab.replayed] == ["1", "1", 0]


def test_a_replay_draws_the_same_unseeded_numbers(lab):
    draws = "a = random.random(), np.random.rand(), np.random.default_rng().random()"
    page = [f"{NUMPY}\nimport random\nxs = []", f"{draws}\na", "xs.append(1)\na"]
    shown = lab.press(page, 1).value
    assert [lab.press(page).value for _ in range(2)] == [shown] * 2
    assert lab.replayed == 2


def test_a_replay_reuses_what_input_was_told_and_a_run_asks_again(lab):
    answers = iter(["1", "2", "3", "4"])
    lab.start(ask=lambda prompt: next(answers))
    page = ["xs = [input('n'), input('n')]", "xs.append(0)\nxs"]
    lab.get_ready(steps_of(page[:1]), may_ask=False)
    assert [lab.press(page).value for _ in range(2)] == ["['1', '2', 0]"] * 2
    lab.press(page, 0)
    assert lab.press(page).value == "['3', '4', 0]"


def test_a_cell_that_changes_nothing_above_reruns_alone(lab):
    page = [
        f"{GRID}\nimport pandas as pd\nfrom dataclasses import dataclass\ndf = pd.DataFrame(X)",
        "@dataclass\nclass P:\n    x: int\n    @property\n    def y(self): return 1\np = P(1)",
        "fig, ax = plt.subplots()\nwith open('f', 'w') as file: keys = {1: 2}.keys()",
        {"source": "total = df.sum().sum() * k\ntotal", "inputs": {"k": 1}},
        "total + 1",
    ]
    lab.press(page)
    page[3] = page[3] | {"inputs": {"k": 2}}
    assert (lab.press(page, 3).value, lab.replayed) == ("np.float64(8.0)", 0)
    for _ in range(2):
        assert (lab.press(page).value, lab.replayed) == ("np.float64(9.0)", 0)


def test_the_reply_names_the_cells_above_that_failed(lab):
    assert lab.press(["1 / 0\ny = 1", "x = 2", "y"]).error["missing"] == "y"
    assert lab.reply["failures"] == {"0": "ZeroDivisionError: division by zero"}


def test_a_task_shows_its_text_and_its_error_and_ends_when_its_cell_is_undone(lab):
    task = (
        "import asyncio\nasync def go():\n    await asyncio.sleep({})\n    print('late')\n    1 / 0"
    )
    start = "\nasyncio.ensure_future(go());"
    lab.press([task.format(0.01) + start])
    assert lab.reply["tasks"] == ["0"]
    ran = lab.run("await asyncio.sleep(0.05)", "next")
    assert (ran.stream(), ran.error["ename"], set(lab.labels)) == (
        "late\n",
        "ZeroDivisionError",
        {"0"},
    )
    lab.press([task.format(0.02) + start])
    assert lab.press(["import asyncio\nawait asyncio.sleep(0.05)"]).outputs == []
    assert lab.reply["tasks"] == []


def passed(answer, solution, *asked):
    return {"source": solution, "hidden": True, "answer": answer, "asked": asked}


def test_an_answer_hands_on_only_what_was_asked(lab):
    answer = (
        "n = 0\nfor y in range(3): n += y\ndef helper(): return n\ndef f(): return helper() + k"
    )
    page = [
        "n, y, k = 7, 8, 1",
        passed(answer, "spare = 5\nf = None", "f"),
        "k = 10\nf(), n, y, spare",
    ]
    assert lab.press(page).value == "(13, 7, 8, 5)"
    assert lab.press([*page[:2], "helper"]).error["ename"] == "NameError"


@pytest.mark.parametrize("hidden_state", ["", "\nlazy = (x for x in xs)"])
def test_an_answer_cannot_change_the_objects_of_the_page(lab, hidden_state):
    answer = "xs.append(9)\nclass Box:\n    size = len(xs)\nbox = Box.size + box_base"
    page = [
        "xs, box_base = [1], 0" + hidden_state,
        *[passed(answer, "box = 0", "box")] * 12,
        "xs, box",
    ]
    assert [lab.press(page).value for _ in range(2)] == ["([1], 2)"] * 2


@pytest.mark.parametrize(
    ("solution", "shown"),
    [
        ("return len(rows[0]) + 1", "(2, [[1]])"),
        ("rows[0].append(0); return len(rows[0])", "(2, [[1, 0]])"),
    ],
)
def test_a_function_changes_the_pages_data_only_where_the_solutions_does(lab, solution, shown):
    solution, answer = (
        f"def f(rows): {solution}",
        "def f(rows): rows[0] += [0]; return len(rows[0])",
    )
    assert lab.check(answer, solution, "check.calls('f', [[[5]]])")["grade"] == "correct"
    step = passed(answer, solution, "f") | {"pure": lab.prepared["pure"]}
    assert lab.press(["data = [[1]]", step, "f(data), data"]).value == shown


def test_no_line_of_a_solution_shows_when_a_later_cell_uses_it(lab):
    page = [{"source": "def f(x):\n    return secret(x)", "hidden": True}]
    assert "return" not in str(lab.press([*page, "f(1)"]).error)
    assert "secret" not in lab.press([*page, "f??"]).stream()


FORMS = [
    "{a} = [{n}]",
    "{a} = {b}",
    "{a} = {b} + [{n}]",
    "{a} += [{n}]",
    "{a}.append({n})",
    "del {a}",
    "box = {{'held': {a}}}",
    "box['held'].insert(0, {n})",
    "def grow(*lists):\n    for each in lists: each.append({n})",
    "grow({a}, {b})",
    "def counter(n=[{n}]):\n    n[0] += 1\n    return n[0]",
    "def make(n={n}):\n    def tick():\n        nonlocal n\n        n += 1\n"
    "        return n\n    return tick\ncounter = make()",
    "{a}.append(counter())",
    "def rebind():\n    global {a}\n    {a} = [{n}]\nrebind()",
    "stream = iter(range({n}))",
    "stream = (n * n for n in range({n}))",
    "{a}.append(next(stream))",
    "view = X[{n} % 2]",
    "view += {n}",
    "X = X.copy()",
    "np.add.at(X, 0, {n})",
    "class Tally: count = {n}",
    "Tally.count += 1",
    "{a}.append(random.randrange(99))",
    "len = {n}",
    "{a}.append(len({b}) + k)",
    "1 / 0",
    "(",
]
FIRST = (
    f"{GRID}\nimport random\nrandom.seed(1)\na, b, c, k = [1], [2], [3], 0\nview = X[0]\n"
    "box, stream = {'held': a}, iter(range(99))\nclass Tally: count = 0\ndef counter(): return 0"
)
SHOW = "print([globals().get(name) for name in ('a', 'b', 'c', 'box', 'X', 'view')], Tally.count)"


@pytest.mark.parametrize("seed", range(80))
def test_random_pages_and_actions_agree_with_plain_exec(lab, seed):
    rng = random.Random(seed)

    def code():
        lines = [
            form.format(a=rng.choice("abc"), b=rng.choice("abc"), n=rng.randrange(1, 99))
            for form in rng.choices(FORMS, k=rng.randint(1, 3))
        ]
        return "\n".join([*lines, SHOW])

    authors = [FIRST, *(code() for _ in range(7))]
    page = [{"source": source} for source in authors]
    controlled = rng.randrange(1, len(page))
    for _ in range(40):
        place = rng.randrange(1, len(page))
        match rng.choice(
            ["run"] * 4 + ["edit", "empty", "reset", "slide", "type", "check", "stop"]
        ):
            case "edit":
                page[place] = page[place] | {"source": code()}
            case "empty":
                page[place] = page[place] | {"source": ""}
            case "reset":
                page[place] = page[place] | {"source": authors[place]}
            case "slide":
                place = controlled
                page[place] = page[place] | {"inputs": {"k": rng.randrange(9)}}
            case "type":
                lab.get_ready(steps_of(page[:place]), may_ask=False, most=rng.randrange(9))
                lab.call("checkpoint")
            case "check":
                lab.check(code(), "z = 1", "check.value('z')", above=authors[:place])
            case "stop":
                lab.start()
        if rng.random() < 0.7:
            got = outcome(lab.press(page, place))
            # The reference must not disturb the generator that the kernel has in place.
            state = random.getstate()
            assert got == from_the_top(page[: place + 1]), page
            random.setstate(state)

"""Every file that Python needs, over a network that fails in every way."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.browser.faults import QUICK_FAULTS, faulty
from tests.browser.lab import Lab

NUMPY = "import numpy as np\nprint(np.arange(4).sum())"
DATA = "from classlab.datasets import load_iris\nprint(len(load_iris().target) // 25)"
UNFORESEEN = "from pathlib import Path\nimport wave\nprint(len(Path(wave.__file__).name) - 1)"

# A pattern for both the file's URL and its name in messages, and code that needs it to print 6.
FILES = {
    "worker": (r"worker\.\w+\.js", NUMPY),
    "index": (r"runtime\.(\w+\.)?json", NUMPY),
    "wasm": (r"pyodide\.asm\.wasm", NUMPY),
    "script": (r"pyodide\.asm\.mjs", NUMPY),
    "wheel": (r"classlab-.*\.whl", NUMPY),
    "libraries": (r"numpy-libraries-\d+", NUMPY),
    "data": (r"iris\.(\w+\.)?csv", DATA),
    "unforeseen": (r"python-(bytecode|source)-\d+", UNFORESEEN),
}

pytestmark = pytest.mark.expects_errors("Failed to load (resource|module script)")


def start_cell(context, network, code):
    cell = Lab(context.new_page()).open(network.url + "cells.html").cell("first")
    cell.start(code)
    return cell


def expect_failure(cell, pattern):
    cell.expect_state("error")
    assert re.search(f"Could not load {pattern}", cell.note.inner_text())


@pytest.mark.parametrize("kind", FILES)
def test_a_bad_answer_names_the_file_and_retry_works(context, sample_site, kind):
    pattern, code = FILES[kind]
    with faulty(sample_site) as network:
        network.spoil(pattern, "404")
        cell = start_cell(context, network, code)
        # The last of them is left in the browser's cache, where the retry must not trust it.
        for fault in (*QUICK_FAULTS[1:], None):
            expect_failure(cell, pattern)
            network.spoil(fault and pattern, fault)
            cell.press("Retry")
        assert cell.settle() == "6"


def test_the_toolbars_retry_runs_the_cell_that_was_waiting(context, sample_site):
    pattern, code = FILES["wasm"]
    with faulty(sample_site) as network:
        network.spoil(pattern, "404")
        cell = start_cell(context, network, code)
        expect_failure(cell, pattern)
        network.mend()
        cell.page.locator(".lab-bar").get_by_role("button", name="Retry").click()
        expect(cell.live).to_have_text("6")
        expect(cell.note).to_have_count(0)


def test_a_stalled_download_is_given_up_and_a_slow_one_is_not(new_context, sample_site):
    # All at once, since each has to wait for the same limit.
    kinds = [(kind, "stall") for kind in FILES]
    with ExitStack() as stack:
        visits = []
        for kind, fault in [*kinds, ("wasm", "slow"), ("data", "slow")]:
            pattern, code = FILES[kind]
            network = stack.enter_context(faulty(sample_site))
            network.spoil(pattern, fault)
            visits.append((network, pattern, start_cell(new_context(), network, code)))
            if fault == "slow":
                expect(visits[-1][2].status).to_contain_text(re.compile(r"Downloading.* MB"))
        for network, pattern, cell in visits:
            if network.fault == "stall":
                expect_failure(cell, pattern)
                network.mend()
                cell.press("Retry")
            assert cell.settle() == "6"


def test_downloads_are_verified_without_the_browsers_hashing(context, sample_site):
    # As on a classroom's plain-http host.
    context.add_init_script("delete Crypto.prototype.subtle")
    pattern, code = FILES["wheel"]
    with faulty(sample_site) as network:
        network.spoil(pattern, "flipped")
        cell = start_cell(context, network, code)
        expect_failure(cell, pattern)
        network.mend()
        cell.press("Retry")
        assert cell.settle() == "6"


def test_python_compiles_the_source_when_bytecode_is_missing(context, sample_site):
    with faulty(sample_site) as network:
        network.spoil("-bytecode-", "404")
        assert start_cell(context, network, UNFORESEEN).settle() == "6"

"""Outputs that are long, wide or many."""

from playwright.sync_api import expect

# How far the first printed text could be scrolled sideways, in pixels.
HIDDEN_WIDTH = "text => text.scrollWidth - text.clientWidth"


def test_a_flood_on_two_streams_keeps_its_order_and_its_size(open_sample):
    cell = open_sample("cells.html").cell("first")
    text = cell.run(
        "import sys\nfor i in range(4000): print(i, file=[sys.stdout, sys.stderr][i % 2])"
    )
    numbers = [int(line) for line in text.splitlines() if line.isdigit()]
    assert numbers == [*range(2000), *range(3980, 4000)]
    assert cell.live.bounding_box()["height"] < 600
    assert cell.live.locator("[tabindex]").count() <= 1

    progress = r"""
for i in range(20_000): print(f"\rstep {i} of many", end="")
print()
print("gone", end=""); print("\b" * 4)
for i in range(30): print(i)"""
    assert cell.run(progress).splitlines() == ["step 19999 of many", " ", *map(str, range(30))]


def test_a_huge_table_shows_every_row_and_says_what_it_leaves_out(open_sample):
    cell = open_sample("cells.html").cell("first")
    text = cell.run("""import pandas as pd
pd.set_option("display.max_rows", None, "display.max_columns", 2000)
pd.DataFrame(1, range(200), range(2000))""")
    assert "There is room for 40 of the table's columns" in text
    expect(cell.live.locator("tbody tr")).to_have_count(200)
    expect(cell.live.locator("tbody td")).to_have_count(200 * 41)


def test_sentences_wrap_and_tables_keep_their_columns(open_sample):
    lab = open_sample("cells.html")
    lab.page.set_viewport_size({"width": 375, "height": 700})
    cell = lab.cell("first")
    cell.run("print('A sentence.  And more. ' * 30); print('x' * 300); print('a   1\\nb   2')")
    assert cell.live.locator("pre").evaluate(HIDDEN_WIDTH) == 0

    cell.run("print('Words. ' * 30)\nfor row in 'ab': print(row, *[f'{n:6}' for n in range(20)])")
    assert cell.live.locator("pre").evaluate(HIDDEN_WIDTH) > 0
    expect(cell.live.locator(".lab-rows")).not_to_contain_text("Words")
    expect(cell.live.locator("pre")).to_have_attribute("tabindex", "0")

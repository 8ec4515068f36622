"""Tab and the arrow keys, while completions are on offer."""

from playwright.sync_api import expect


def test_tab_completes_and_down_moves_on_after_a_whole_name(open_sample):
    lab = open_sample("cells.html")
    keys, cell = lab.page.keyboard, lab.cell("last")
    code = cell.root.locator(".lab-editor > .lab-code")
    options = cell.root.get_by_role("option")
    lab.cell("first").run("zebra_count = zygote = zygote_size = 1")

    cell.write("zeb")
    keys.type("r")
    expect(options).to_have_count(1)
    keys.press("Tab")
    expect(code).to_have_text("zebra_count")
    expect(cell.editor).to_be_focused()

    # A quick typist does not wait for the list.
    cell.write("1 + zebr")
    keys.press("Tab")
    expect(code).to_have_text("1 + zebra_count")

    # Among several, Tab selects the first, and the arrows then choose.
    cell.write("zy")
    keys.type("g")
    expect(options).to_have_count(2)
    keys.press("Tab")
    expect(options.first).to_have_attribute("aria-selected", "true")
    keys.press("ArrowDown")
    keys.press("Tab")
    expect(code).to_have_text("zygote_size")

    # The name is whole, although a longer one starts with it.
    cell.write("zygo\nend")
    keys.press("ControlOrMeta+Home")
    keys.press("End")
    keys.type("t")
    expect(options).to_have_count(2)
    keys.type("e")
    expect(options).to_have_count(0)
    keys.press("ArrowDown")
    keys.type("!")
    assert cell.code() == "zygote\nend!"

    # With nothing to complete, Tab soon leads out of the editor.
    cell.write("qqqq")
    for _ in range(50):
        keys.press("Tab", delay=100)
        if not cell.root.locator(".cm-content:focus").count():
            break
    expect(cell.root.get_by_role("button", name="Run", exact=True)).to_be_focused()
    assert cell.code() == "qqqq"

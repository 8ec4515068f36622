"""Every chapter prints after a plain start what the build's fast start saved in its page."""

import html
import json
import re

from labbuild.runtime import NodePython

DATA = re.compile(r'id="lab-data">(.*?)</script>')
SAVED_TEXT = re.compile(r'<pre class="lab-text lab-stdout"[^>]*>\n(.*?)</pre>', re.DOTALL)


def test_the_chapters_print_the_same_after_a_plain_start(site):
    pages = [file.read_text(encoding="utf-8") for file in site.glob("chapters/[0-9]*.html")]
    described = [json.loads(DATA.search(page)[1]) for page in pages]
    assert len(pages) == 12
    files = [file for file in (site / "_lab").iterdir() if file.is_file()]
    # One interpreter, because a plain start spends most of its time on the imports.
    with NodePython(described[0]["setup"], files, plain=True) as python:
        for page, data in zip(pages, described, strict=True):
            saved = html.unescape(re.sub(r"</?span.*?>", "", "".join(SAVED_TEXT.findall(page))))
            values = {control["name"]: control["value"] for control in data["controls"]}
            for cell in data["cells"]:
                exercise, options = cell["exercise"], cell["options"]
                request = {
                    "type": "run",
                    "label": cell["label"],
                    "source": exercise["solution"] if exercise else cell["source"],
                    "inputs": {name: values[name] for name in options.get("input", [])},
                    "figure": {},
                }
                result = python.request(request, timeout=600)
                where = data["path"], cell["label"]
                assert (result.reply["status"] != "ok") == options.get("error", False), where
                if not exercise and options["context"] != "setup":
                    texts = [it["text"] for it in result.outputs if it.get("name") == "stdout"]
                    assert all(text in saved for text in texts), (where, texts)

"""Run cells under Node."""

from labbuild.runtime import NodePython, PythonSetup


def start(runtime, sources=(), plain=False, folder=None, **setup):
    """`folder` holds the files behind any data or resources."""
    defaults = {"data": [], "packages": [], "resources": [], "homeDir": "/home/pyodide"}
    files = [*runtime.files, *(folder.iterdir() if folder else ())]
    return NodePython(PythonSetup(runtime=runtime.index, **defaults | setup), files, sources, plain)


def run(python, source, timeout=600):
    request = {"type": "run", "label": "cell", "source": source, "inputs": {}, "figure": {}}
    return python.request(request, timeout)


def printed(python, source):
    result = run(python, source)
    assert result.reply["status"] == "ok", result.outputs[-1]
    return "".join(it["text"] for it in result.outputs if it.get("name") == "stdout").strip()


def error_of(python, source):
    return next(it for it in run(python, source).outputs if it["output_type"] == "error")

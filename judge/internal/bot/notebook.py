"""Runs the code cells of the notebook that is named as the first argument."""

import sys

sys.path[:] = [folder for folder in sys.path if folder]


def run(path: str) -> None:
    import json
    import linecache
    import os
    import re
    import traceback

    with open(path, encoding="utf-8-sig") as file:
        cells = json.load(file)["cells"]
    if not os.environ.get("PYTHONSAFEPATH"):
        sys.path.insert(0, os.path.dirname(path))
    sys.excepthook = traceback.print_exception  # this one quotes from linecache
    scope = sys.modules["__main__"].__dict__
    scope["__file__"] = path
    for number, cell in enumerate(cells, 1):
        source = "".join(cell.get("source", ""))
        if cell.get("cell_type") != "code" or re.match(
            r"%%(?!time|capture|writefile)", source
        ):
            continue
        name = f"{os.path.basename(path)}, cell {number}"
        try:
            code = compile(source, name, "exec")
        except SyntaxError:  # only Jupyter knows lines like %time and !pip
            source = re.sub(r"(?m)^([ \t]*)(%%?[a-z]|![a-z./]).*", r"\1pass", source)
            code = compile(source, name, "exec")
        linecache.cache[name] = (len(source), None, source.splitlines(True), name)
        exec(code, scope)  # noqa: S102 (this is the bot, inside its sandbox)


run(sys.argv.pop(1))

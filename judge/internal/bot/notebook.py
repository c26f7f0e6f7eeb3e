"""Runs the code cells of the notebook that is named as the first argument."""

import sys

sys.path[:] = [folder for folder in sys.path if folder]

# Jupyter takes these for commands even without a %, unless they name a variable.
COMMANDS = (
    "pip|conda|mamba|cd|ls|pwd|mkdir|cat|cp|mv|rm|env|matplotlib|load_ext|autoreload"
)


def without_jupyter(source: str, name: str) -> str:
    """Replaces each line that Python refuses and Jupyter knows, such as !pip."""
    import re

    jupyter = rf"([ \t]*)(?:([\w, ]+=)[ \t]*[!%]|[!%?]|(?:{COMMANDS}) |[\w.]+\?+\s*$)"
    lines = source.split("\n")
    while True:
        try:
            compile("\n".join(lines), name, "exec")
            return "\n".join(lines)
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            found = re.match(jupyter, lines[at])
            if not found:
                raise
        last = at
        while lines[last].rstrip().endswith("\\") and last + 1 < len(lines):
            last += 1
        kept = found[1] + (f"{found[2]} []" if found[2] else "pass")
        lines[at : last + 1] = [kept] + [""] * (last - at)


def write_file(arguments: str, content: str) -> str:
    """Does what %%writefile does, but in the scratch folder, and returns the path."""
    import os
    import shlex
    import tempfile

    words = shlex.split(arguments)
    folder = os.path.join(tempfile.gettempdir(), "notebook")
    path = os.path.join(folder, words[-1].lstrip("/"))
    os.makedirs(os.path.dirname(path), exist_ok=True)
    appends = "-a" in words or "--append" in words
    with open(path, "a" if appends else "w", encoding="utf-8") as file:
        file.write(content)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    sys.path_importer_cache.pop(folder, None)
    return path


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
        magic = re.match(r"\s*%%(\w+)(.*)\n?", source)
        command = re.fullmatch(rf"\s*({COMMANDS})( +[^=(\n].*)?\s*", source)
        if cell.get("cell_type") != "code" or (command and command[1] not in scope):
            continue
        if magic and magic[1] in ("writefile", "file"):
            # A Python file is run as well, since it may be the bot.
            if not write_file(magic[2], source[magic.end() :]).endswith(".py"):
                continue
        elif magic and magic[1] not in ("time", "timeit", "capture"):
            continue
        name = f"{os.path.basename(path)}, cell {number}"
        source = without_jupyter(source, name)
        linecache.cache[name] = (len(source), None, source.splitlines(True), name)
        exec(compile(source, name, "exec"), scope)  # noqa: S102 (this is the bot)


run(sys.argv.pop(1))

"""Starts a file as part of its package. The arguments are FILE and MODULE[:FUNCTION]."""

import sys

sys.path[:] = [folder for folder in sys.path if folder]


def run(path: str, target: str) -> None:
    import importlib
    import operator
    import os
    import runpy

    module, _, function = target.partition(":")
    root = os.path.dirname(path) if os.path.basename(path) == "__init__.py" else path
    for _ in module.split("."):
        root = os.path.dirname(root)
    sys.path.insert(0, root)
    sys.argv = [path]
    if function:
        sys.exit(operator.attrgetter(function)(importlib.import_module(module))())
    runpy.run_module(module, run_name="__main__", alter_sys=True)


run(sys.argv[1], sys.argv[2])

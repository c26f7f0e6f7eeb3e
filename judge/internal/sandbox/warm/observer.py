"""Runs a bot outside any game, and reports what a warm start could do for it beforehand.

Arguments: whether to stop at the first read of stdin, the variables that a parent lacks
with = between, the folder to put on sys.path, the script's path, and then sys.argv.
Records go to descriptor 3: see observe_linux.go.
"""

from __future__ import annotations

import sys

# Since Python 3.13, -c loads linecache.
PRESENT_AT_START = frozenset(sys.modules) - {"__future__", "linecache"}
STARTS_WITH_SCRIPT_PATH = sys.path[:1] == [""]
if STARTS_WITH_SCRIPT_PATH:
    del sys.path[0]

import _frozen_importlib as importer
import _frozen_importlib_external as loaders
import _thread
import _warnings
import marshal
import os
import select

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

REPORT = 3
MOST_SOURCE_BYTES = 256 << 10
LIBRARY_FOLDERS = tuple(os.path.join(folder, "") for folder in sys.path)
# The modules that hold a global random generator, and how to read its state.
GENERATORS = {"random": "getstate", "numpy.random": "get_state"}


def files_of(module: object) -> list[str]:
    if not issubclass(type(module), type(sys)):
        return []
    names = object.__getattribute__(module, "__dict__")  # leaves a lazy module asleep
    file = names.get("__file__")
    return [file] if isinstance(file, str) else list(names.get("__path__") or [])


def is_own(module: object) -> bool:
    files = [file for file in files_of(module) if file.startswith("/")]
    return not all(file.startswith(LIBRARY_FOLDERS) for file in files)


def is_library(name: str) -> bool:
    module = sys.modules.get(name)
    if files_of(module):
        return not is_own(module)
    origin = getattr(getattr(module, "__spec__", None), "origin", None)
    return origin in ("built-in", "frozen")


def generator_state(name: str) -> object:
    state = getattr(sys.modules[name], GENERATORS[name])()
    return state if name == "random" else (bytes(state[1]), state[2:])


def streams() -> tuple[object, ...]:
    return sys.stdin, sys.stdout, sys.stderr


class Observer:
    """Keeps a list of the imports that can be done beforehand, in their order.

    A library's entry replaces those of the imports that it made itself. An empty
    entry is an import that must be left to the bot, as must all that follow it.
    """

    def __init__(self, until_read: bool, late: list[str]) -> None:
        self.stdin = os.dup(0) if until_read else -1
        self.late = late
        self.thread = os.getpid(), _thread.get_ident()
        self.entries = self.source_bytes = 0
        self.streams = streams()
        self.variables = dict(os.environb)  # as the libraries so far have left them
        self.scratch = os.environ["TMPDIR"], "/tmp", "/var/tmp", "/dev/shm"
        self.folder = os.getcwd()
        self.private_uses = 0  # of what a parent does not have
        self.first_states: dict[str, object] = {}
        self.find_and_load = vars(importer)["_find_and_load"]
        self.getcwd = os.getcwd
        self.encode_name: Callable[[str], bytes] = vars(os.environ)["encodekey"]

    def report(self, record: bytes) -> None:
        if self.stdin < 0 or select.select([self.stdin], [], [], 0)[0]:
            record = len(record).to_bytes(4, sys.byteorder) + record
            while record:
                record = record[os.write(REPORT, record) :]

    def replace_entries(self, start: int, entry: str) -> None:
        self.report(b"I%d %s" % (start, os.fsencode(entry)))
        self.entries = start + 1

    def surroundings(self) -> tuple[object, ...]:
        """What an import must leave alone, for it to make no difference when it ran."""
        return streams(), list(sys.path), sys.getrecursionlimit(), self.private_uses

    def load(self, name: str, *args: object) -> object:
        if name in sys.modules or os.getpid() != self.thread[0]:
            return self.find_and_load(name, *args)
        if _thread.get_ident() != self.thread[1]:
            self.replace_entries(self.entries, "")
            return self.find_and_load(name, *args)
        start, modules, before = self.entries, set(sys.modules), self.surroundings()
        states = {each: generator_state(each) for each in self.first_states}
        unchanged = dict(os.environb) == self.variables and streams() == self.streams

        module = self.find_and_load(name, *args)

        if name in GENERATORS and is_library(name):
            self.first_states[name] = generator_state(name)
        if not is_library(name):
            return module
        new = [sys.modules[each] for each in sys.modules.keys() - modules]
        states = {**self.first_states, **states}
        movable = (
            unchanged
            and before == self.surroundings()
            and all(generator_state(each) == states[each] for each in states)
            and not any(is_own(each) for each in new if each is not MAIN)
        )
        file = "".join(files_of(module)[:1])
        self.replace_entries(start, f"{name} {len(new)} {file}" if movable else "")
        self.variables = dict(os.environb)
        return module

    def audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event in ("open", "os.listdir", "os.scandir", "os.chdir", "os.mkdir"):
            if isinstance(args[0], (str, bytes, os.PathLike)):
                self.note_path(os.fsdecode(args[0]), sys._getframe(1).f_code)
        elif event == "os.putenv" and sys._getframe(1).f_globals is not vars(os):
            self.variables = {}

    def note_path(self, path: str, caller: CodeType) -> None:
        if "importlib._bootstrap" in caller.co_filename:
            return  # the search for a module
        private = not path.startswith("/") or path.startswith(self.scratch)
        private = private or self.folder != "/" and path.startswith(self.folder + "/")
        if private and not os.path.join(path, "").startswith(LIBRARY_FOLDERS):
            self.private_uses += 1

    def note_getcwd(self) -> str:
        # The first asks for any relative path, and a child corrects the second's answer.
        caller = sys._getframe(1).f_globals.get("__name__")
        if caller not in ("posixpath", "multiprocessing.process"):
            self.private_uses += 1
        return self.getcwd()

    def note_variable(self, name: str) -> bytes:
        if name in self.late:  # what follows may depend on its value
            self.private_uses += 1
            self.variables = {}
        return self.encode_name(name)

    def note_source(self, source: bytes, path: str) -> None:
        if path.startswith(LIBRARY_FOLDERS) or os.getpid() != self.thread[0]:
            return
        self.source_bytes += len(source)
        if self.source_bytes > MOST_SOURCE_BYTES:
            return
        # A file that warns must be compiled in every game.
        _warnings.filters.insert(0, ("error", None, Warning, None, 0))
        try:
            code = compile(source, path, "exec", dont_inherit=True)
            self.report(b"C" + marshal.dumps((path, source, code)))
        except (SyntaxError, ValueError, Warning):
            pass
        finally:
            del _warnings.filters[0]

    def install(self) -> None:
        compile_source: Any = loaders.SourceFileLoader.source_to_code

        def source_to_code(loader: object, data: Any, path: Any, *args: object) -> Any:
            self.note_source(data, path)
            return compile_source(loader, data, path, *args)

        setattr(loaders.SourceFileLoader, "source_to_code", source_to_code)  # noqa: B010
        vars(importer)["_find_and_load"] = self.load
        os.getcwd = self.note_getcwd
        vars(os.environ)["encodekey"] = self.note_variable
        sys.addaudithook(self.audit)


def main() -> None:
    _, until_read, late, script_folder, script, *sys.argv = sys.argv
    if sys.implementation.name != "cpython" or sys.flags.no_site:
        return
    for name in sys.modules.keys() - PRESENT_AT_START:
        del sys.modules[name]
    if STARTS_WITH_SCRIPT_PATH and script_folder:
        sys.path.insert(0, script_folder)
    MAIN.__file__, sys.modules["__main__"] = script, MAIN
    with open(script, "rb") as file:
        source = file.read()
    code = compile(source, script, "exec", dont_inherit=True)  # fails on a zip file
    observer = Observer(until_read == "true", late.split("="))
    observer.install()
    observer.report(b"S")
    observer.note_source(source, script)
    exec(code, vars(MAIN))  # noqa: S102


THIS_MODULE = sys.modules[__name__]  # kept alive once the bot has taken its name
MAIN = type(sys)("__main__")

if __name__ == "__main__":
    main()

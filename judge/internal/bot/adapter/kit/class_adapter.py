"""Runs a team's Python class as a bot, for a referee that is made with judge_kit.

The judge runs it as: python class_adapter.py TEAM SHARED...
"""

from __future__ import annotations

import base64
import collections.abc
import contextlib
import dataclasses
import enum
import importlib
import importlib.machinery
import importlib.util
import inspect
import logging
import numbers
import os
import pathlib
import pickle
import re
import signal
import sys
import tempfile
import traceback
import types
import uuid
from fractions import Fraction
from typing import Any

from judge_kit.chance import (
    is_library,
    new_generator,
    seed_all,
)
from judge_kit.changes import Receiver
from judge_kit.codec import (
    SCALARS,
    BadValue,
    is_record,
    name_of,
    pack,
    short_name,
    unpack,
)
from judge_kit.distrust import (
    describe_error,
    rebuild_error,
)
from judge_kit.loans import Borrower, loans_in
from judge_kit.settings import apply_settings
from judge_kit.streams import Message, receive, send, to_json

ENTRY_FILES = ("player.py", "main.py", "__init__.py")
PACK_FROM_BYTES = 4 << 10  # the judge stores no longer reply
IMMUTABLE = (*SCALARS, int, float, uuid.UUID, enum.Enum)


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def read(path: str) -> str:
    with open(path, encoding="utf-8", errors="replace") as source:
        return source.read()


class Team:
    """Imports a team and the shared modules as the simulator's folder would.

    The folders above them can't be listed, so it stands in for sys.path.
    """

    def __init__(self, path: str, shared: list[str]) -> None:
        self.path, self.readable = path, [path, *shared]
        self.sources = [path] if os.path.isfile(path) else self.list_sources()
        above = [os.path.dirname(os.path.dirname(path)), *map(os.path.dirname, shared)]
        self.root = os.path.commonpath(above)
        roots = {self.root: None}
        for folder in self.readable:
            while within(folder, self.root) and folder not in roots:
                roots[folder], folder = None, os.path.dirname(folder)
        # Last come the folders above, for a simulator that is itself a package.
        higher = os.path.dirname(self.root)
        self.roots = sorted(roots, key=lambda root: root.count("/"))
        self.roots += [higher, os.path.dirname(higher)]
        self.packages: dict[str, str | None] = {}  # whose names differ from their paths
        self.name = self.choose_name()

    def list_sources(self) -> list[str]:
        found = [
            os.path.join(folder, name)
            for folder, _, names in os.walk(self.path)
            for name in names
            if name.endswith(".py") and not name.startswith(".")
        ]
        return sorted(found, key=lambda path: (path.count("/"), path))

    def choose_name(self) -> str:
        """The name by which the team imports itself, or else that of its place."""
        stem = self.path.removesuffix(".py")
        name = os.path.relpath(stem, self.root).replace("/", ".")
        own = {os.path.basename(path)[:-3] for path in self.sources}
        pattern = r"^\s*(?:from|import)\s+([\w.]+)\.(\w+)(?:\s+import\s+\(?\s*(\w+))?"
        for source in self.sources if os.path.isdir(self.path) else []:
            for package, last, member in re.findall(
                pattern, read(source), re.MULTILINE
            ):
                for guess, module in (package, last), (f"{package}.{last}", member):
                    if module in own and self.is_own_name(guess, module):
                        return self.alias(guess)
        return self.alias(name if self.is_own_name(name, "") else "judge_team")

    def is_own_name(self, name: str, module: str) -> bool:
        top = name.partition(".")[0]
        if not top or top in sys.modules or importlib.util.find_spec(top):
            return False
        place = self.locate(name)
        if place or not module:
            return place == self.path.removesuffix(".py")
        return "." in name  # its folder was renamed, as a course site does

    def alias(self, name: str) -> str:
        self.packages[name], above = self.path.removesuffix(".py"), name
        while above := above.rpartition(".")[0]:
            self.packages[above] = self.locate(above)
        return name

    def can_read(self, path: str) -> bool:
        return any(within(path, own) for own in self.readable) and os.path.exists(path)

    def locate(self, name: str) -> str | None:
        """The path of a module, less .py."""
        for root in self.roots:
            stem = os.path.join(root, *name.split("."))
            leads_on = any(within(own, stem) for own in self.readable)
            if leads_on or self.can_read(stem) or self.can_read(stem + ".py"):
                return stem
        return None

    def find_spec(self, name: str, *_: Any, **__: Any) -> Any:
        stem = self.packages.get(name) or self.locate(name)
        if stem and self.can_read(stem + ".py"):
            return importlib.util.spec_from_file_location(name, stem + ".py")
        if not stem and name not in self.packages:
            return None
        inside = [stem] if stem and self.can_read(stem) else []
        if stem and self.can_read(init := os.path.join(stem, "__init__.py")):
            return importlib.util.spec_from_file_location(
                name, init, submodule_search_locations=inside
            )
        spec = importlib.machinery.ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = inside
        return spec

    def owns(self, cls: type) -> bool:
        path = getattr(sys.modules.get(cls.__module__), "__file__", None) or ""
        return within(path, self.path)

    def load(self) -> list[type]:
        """Imports the file that is likeliest to hold the player, for its classes."""
        wanted = re.escape(os.environ.get("PLAYER_CLASS", "")) or r"[^:]*Player"

        def likelihood(path: str) -> tuple[bool, ...]:
            text, name = read(path), os.path.relpath(path, self.path)
            named = re.search(rf"^class\s+{wanted}", text, re.MULTILINE) is not None
            entry = name in ENTRY_FILES and ("class " in text or "Player" in text)
            if "PLAYER_CLASS" in os.environ:
                return named, entry
            return entry, name == "player.py", named, "player" in name, "class " in text

        parts = os.path.relpath(max(self.sources, key=likelihood), self.path)
        inner = [p for p in parts.removesuffix(".py").split("/") if p.strip(".")]
        name = ".".join([self.name, *inner]).removesuffix(".__init__")
        members = vars(importlib.import_module(name)).values()
        classes = [cls for cls in members if isinstance(cls, type) and self.owns(cls)]
        if not classes:  # it may only name a class from among its files
            classes = [
                cls
                for cls in members
                if isinstance(cls, type) and not is_library(cls.__module__)
            ]
        if not classes:
            sys.exit(f"{name} has no class: put the player in player.py")
        return sorted(classes, key=lambda cls: cls.__module__ == name)


def choose(classes: list[type], base: str | None) -> type:
    """Picks the player among a team's classes. A later one wins a tie."""

    def likelihood(cls: type) -> tuple[bool, ...]:
        name, parents = cls.__name__, [parent.__name__ for parent in cls.__mro__[1:]]
        return (
            name == os.environ.get("PLAYER_CLASS"),
            base is not None and short_name(base) in parents,
            not inspect.isabstract(cls),
            not dataclasses.is_dataclass(cls)
            and not issubclass(cls, (tuple, enum.Enum)),
            re.fullmatch(r"Player_?\d*", name) is not None,
            any("Player" in each for each in [name, *parents]),
            not any(other is not cls and issubclass(other, cls) for other in classes),
        )

    return max(reversed(classes), key=likelihood)


class Unshared:
    """Holds the fields of a class whose module the team can't read."""

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(v for v in vars(self).values() if isinstance(v, IMMUTABLE)))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"

    def __getattr__(self, name: str) -> Any:
        cls = type(self)
        raise AttributeError(
            f"{cls.__name__} has no field {name}. For its methods, the arena must "
            f"list the module {cls.__module__} under the bot's files"
        )


class UnsharedEnum(Unshared):
    pass


class TeamCodec(Receiver):
    """The end that trusts the referee."""

    def __init__(self, seat: Seat) -> None:
        super().__init__()
        self.seat = seat
        self.classes: dict[str, Any] = {}
        self.names: dict[type, str] = {}
        # What the referee has to keep, by id: its number, itself and its pickle.
        self.borrowed: dict[int, tuple[int, Any, bytes | None]] = {}

    def find_class(self, name: str) -> Any:
        if name not in self.classes:
            module, _, path = name.partition(":")
            try:
                found = (
                    importlib.import_module(module) if module != "__main__" else None
                )
                for part in path.split("."):
                    found = getattr(found, part)
            except (ImportError, AttributeError):
                found = None
            self.classes[name] = found
        return self.classes[name]

    def need_class(self, name: str, make: Any) -> Any:
        if self.find_class(name) is None:
            cls = self.classes[name] = make(short_name(name).rpartition(".")[2])
            cls.__module__, self.names[cls] = name.partition(":")[0], name
        return self.classes[name]

    def class_name(self, cls: type) -> str:
        """A team's subclass crosses as the simulator's class."""
        if cls in self.names:
            return self.names[cls]
        for parent in cls.__mro__:
            if not (self.seat.team.owns(parent) or is_library(parent.__module__)):
                return name_of(parent)
        return name_of(cls)

    def write_other(self, value: Any) -> Any:
        if id(value) in self.borrowed:
            number, _, pickled = self.borrowed[id(value)]
            if pickled is None or pickled == pickle.dumps(value):
                return {"$ref": number}
        cls = type(value)
        if isinstance(value, UnsharedEnum):
            return {"$enum": self.names[cls], **self.write(vars(value)), "plain": False}
        if isinstance(value, type):
            return {"$class": self.class_name(value)}
        if is_record(cls):
            return self.write_object(value)
        return self.write(simplify(value))

    def read_object(self, tree: Message) -> Any:
        cls = self.need_class(tree["$object"], lambda n: type(n, (Unshared,), {}))
        value = self.lookup(tree["id"])
        if value is None:
            value = cls() if cls is types.SimpleNamespace else object.__new__(cls)
            self.bind(tree["id"], value)
        self.read[tree["id"]] = value, 1
        for name, item in tree["fields"].items():
            object.__setattr__(value, name, self.parse(item))
        return value

    def read_other(self, tag: str, tree: Message) -> Any:
        if tag in ("list", "columns"):
            return super().read_other(tag, tree)
        body = tree["$" + tag]
        if tag == "enum":
            cls = self.need_class(body, lambda name: type(name, (UnsharedEnum,), {}))
            if not issubclass(cls, UnsharedEnum):
                return cls(self.parse(tree["value"]))
            member = cls()
            vars(member).update(name=tree["name"], value=self.parse(tree["value"]))
            return member
        if tag == "namedtuple":
            fields = self.parse(tree["fields"])
            cls = self.need_class(body, lambda n: collections.namedtuple(n, fields))
            return tuple.__new__(cls, fields.values())
        if tag == "class":
            return self.need_class(body, lambda name: type(name, (Unshared,), {}))
        if tag == "module":
            return importlib.import_module(body)
        number, pickled = tree["id"], None
        if tag == "pickle":
            value = pickle.loads(base64.b64decode(body))
            pickled = pickle.dumps(value)
        elif (value := self.lookup(number)) is None:
            value = self.make_tool(tag, body, number)
            self.bind(number, value, keep=True)
        self.borrowed[id(value)] = number, value, pickled
        return value

    def make_tool(self, tag: str, body: Any, number: int) -> Any:
        if tag == "generator":
            return new_generator(body)
        if tag == "logger":
            logger = logging.getLogger(f"player{number}")
            logger.setLevel(body or logging.DEBUG)
            logger.addHandler(logging.StreamHandler())
            logger.propagate = False
            return logger

        def callback(*args: Any, **kwargs: Any) -> Any:
            return self.seat.call_back([callback, list(args), kwargs])

        callback.__name__ = body
        return callback


def simplify(value: Any) -> Any:
    """Turns a library's value, such as a sympy number, into one of Python's own."""
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, (str, os.PathLike)):
        return "".join(os.fspath(value))
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, collections.abc.Mapping):
        return dict(value)
    with contextlib.suppress(TypeError):
        return float(value)
    if isinstance(value, (tuple, collections.abc.Set)):
        return tuple(value) if isinstance(value, tuple) else set(value)
    if isinstance(value, collections.abc.Iterable):
        return list(value)
    raise BadValue(f"a {type(value).__name__} can't be sent to the simulator")


class Seat:
    """One game of one team."""

    def __init__(self, team: Team, seed: int) -> None:
        self.team, self.codec = team, TeamCodec(self)
        self.borrower = Borrower()
        self.depth = 0  # of calls, which callbacks can nest
        self.players: dict[int, Any] = {}
        # The attributes that the referee has: each value, and how it was written.
        self.told: dict[tuple[int, str], tuple[Any, str]] = {}
        seed_all(seed)
        self.classes = team.load()
        seed_all(seed)  # which now reaches the libraries that it imported

    def serve(self) -> Message:
        """Replies to requests until one is the answer to a callback."""
        while True:
            request = unpack(receive())
            if request["type"] == "end":
                sys.exit()
            apply_settings(request.pop("settings", {}))
            self.borrower.update(request.pop("held", {}), self.codec)
            if request["type"] == "answer":
                return request
            self.depth += 1
            reply = self.reply_to(request)
            self.depth -= 1
            if not self.depth:
                signal.alarm(0)  # or it would ring while another team moves
            send(pack({**reply, **self.borrower.report()}, PACK_FROM_BYTES))

    def reply_to(self, request: Message) -> Message:
        loans = {}
        try:
            call = self.codec.decode(request)
            loans = loans_in(call) if "n" in call else {}
            reply: Message = self.codec.encode(self.handle(call))
        except Exception as error:  # noqa: BLE001
            # hasattr is no mistake.
            if request["type"] != "get" or not isinstance(error, AttributeError):
                print_traceback(error)
            reply = {"error": describe_error(error)}
        self.borrower.loans.update(loans)
        return reply

    def call_back(self, call: list[Any]) -> Any:
        send(pack({"callback": self.codec.encode(call)}, PACK_FROM_BYTES))
        answer = self.codec.decode(self.serve())
        if "error" in answer:
            raise rebuild_error(answer["error"], self.codec)
        return answer["value"]

    def handle(self, request: Message) -> Message:
        number, name = request["player"], request["name"]
        if request["type"] == "new":
            cls = choose(self.classes, request["base"])
            player = construct(cls, request["args"], request["kwargs"])
            self.players[number] = player
            names = [each for each in dir(player) if not each.startswith("__")]
            return {"value": [each for each in names if is_method(player, each)]}
        player = self.players[number]
        for key, value in request.get("set", {}).items():
            setattr(player, key, value)
            self.told.pop((number, key), None)
        value = getattr(player, name)
        if request["type"] == "get":
            _, before = self.told.get((number, name), (None, ""))
            now = to_json(self.codec.encode(value))
            self.told[number, name] = value, now
            return (
                {"value": None, "kept": [name]} if now == before else {"value": value}
            )
        value = value(*request["args"], **request["kwargs"])
        # The referee need not ask again for what has stayed the same.
        kept = [
            key
            for (owner, key), (told, _) in self.told.items()
            if owner == number
            and isinstance(told, IMMUTABLE)
            and inspect.getattr_static(player, key, self) is told
        ]
        return {"value": value, "kept": kept} if kept else {"value": value}


def is_method(player: Any, name: str) -> bool:
    member = inspect.getattr_static(player, name, None)
    wrapped = isinstance(member, (staticmethod, classmethod))
    return wrapped or callable(member) and not isinstance(member, type)


def new_folder(like: Any) -> Any:
    folder = tempfile.mkdtemp()
    return type(like)(folder) if isinstance(like, pathlib.PurePath) else folder


def construct(cls: type, args: list[Any], kwargs: Message) -> Any:
    """Swaps precomp_dir for a folder that the sandbox lets the team write to."""
    with contextlib.suppress(TypeError, ValueError):
        bound = inspect.signature(cls).bind_partial(*args).arguments
        index = list(bound).index("precomp_dir")
        args[index] = new_folder(args[index])
    if "precomp_dir" in kwargs:
        kwargs["precomp_dir"] = new_folder(kwargs["precomp_dir"])
    return cls(*args, **kwargs)


def print_traceback(error: BaseException) -> None:
    """The team needs its own frames, and not the adapter's."""
    report = traceback.TracebackException.from_exception(error)
    ours = (os.path.dirname(__file__), os.path.dirname(importlib.__file__), "<frozen")
    report.stack[:] = [f for f in report.stack if not f.filename.startswith(ours)]
    print("".join(report.format()), end="", file=sys.stderr, flush=True)


def main() -> None:
    team = Team(sys.argv[1], sys.argv[2:])
    sys.argv = [team.path]
    sys.meta_path.append(team)  # last, so that a random.py hides no standard module
    with contextlib.suppress(OSError):
        os.chdir(team.root)  # where paths like players/player_2/weights.npy start
    try:
        seat = Seat(team, receive()["seed"])
    except Exception as error:  # noqa: BLE001
        print_traceback(error)
        sys.exit(1)
    send({"ready": True})
    while True:
        seat.serve()
        send({})  # an answer that nothing waits for


if __name__ == "__main__":
    main()

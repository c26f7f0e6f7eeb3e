"""Makes a referee for the judge from a Python function, or from a simulator.

Import this before the simulator: from then on, print goes to stderr and all
chance is seeded. docs/kit.md in the judge's source is the manual.

    def play(game):
        players = [cls() for cls in game.classes()]
        return [player.score() for player in players]

    referee(play, name="my-game", seats=2)
"""

from __future__ import annotations

import base64
import builtins
import collections
import contextlib
import dataclasses
import enum
import fnmatch
import hashlib
import importlib
import importlib.machinery
import itertools
import json
import logging
import math
import os
import pickle
import random
import re
import signal
import sys
import threading
import time
import traceback
import types
import uuid
import weakref
import zlib
from collections.abc import (
    ItemsView,
    Iterable,
    Iterator,
    KeysView,
    Mapping,
    Sequence,
    ValuesView,
)
from fractions import Fraction
from typing import Any, BinaryIO, Callable, NoReturn, TextIO

__all__ = ["Game", "Retired", "referee", "skip_imports"]

Message = dict[str, Any]

# Lines to and from the judge


def take_streams() -> tuple[BinaryIO, TextIO]:
    """Keeps the protocol out of the reach of print and input."""
    reader = os.fdopen(os.dup(0), "rb")
    writer = os.fdopen(os.dup(1), "w", encoding="utf-8")
    nothing, end = os.pipe()
    os.close(end)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    return reader, writer


READER, WRITER = take_streams()


def to_json(tree: Any) -> str:
    def simple(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else float(value)

    return json.dumps(tree, separators=(",", ":"), default=simple)


def send(message: Message) -> None:
    WRITER.write(to_json(message) + "\n")
    WRITER.flush()


def receive() -> Message:
    line = READER.readline()
    if not line:
        os._exit(0)  # not SystemExit, which the simulator might catch
    message: Message = json.loads(line)
    return message


# Chance


def seed_all(seed: int) -> None:
    """Seeds the global generators, and the source of every unseeded one."""
    counter = itertools.count()

    # A hash, so that the UUIDs that a team sees tell it nothing of the rest.
    def urandom(size: int) -> bytes:
        return hashlib.shake_256(f"{seed} {next(counter)}".encode()).digest(size)

    vars(os)["urandom"] = vars(random)["_urandom"] = urandom
    random.seed()
    if "numpy" in sys.modules:
        importlib.import_module("numpy.random").seed(list(urandom(16)))
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(random.getrandbits(63))


def route_default_seeds() -> None:
    """Makes Random() and seed() draw on os.urandom, which they would bypass."""
    cls: Any = random.Random
    original = cls.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        original(self, os.urandom(16) if a is None else a, version)

    cls.seed = seed
    vars(random)["seed"] = vars(random)["_inst"].seed


route_default_seeds()
seed_all(0)


def generator_kind(value: Any) -> str | None:
    if isinstance(value, random.Random):
        return "Random"
    numpy = sys.modules.get("numpy.random")
    kinds = ("Generator", "RandomState") if numpy else ()
    return next((k for k in kinds if isinstance(value, getattr(numpy, k))), None)


def new_generator(kind: str) -> Any:
    if kind == "Random":
        return random.Random()
    numpy = importlib.import_module("numpy.random")
    return numpy.default_rng() if kind == "Generator" else numpy.RandomState()


def is_library(module: str) -> bool:
    path = getattr(sys.modules.get(module), "__file__", None) or os.__file__
    return "-packages/" in path or path.startswith(os.path.dirname(os.__file__))


def own_modules() -> list[types.ModuleType]:
    return [sys.modules[name] for name in sorted(sys.modules) if not is_library(name)]


def reseed_globals() -> None:
    """Gives each deal its own luck in generators that were made on import."""
    for module in own_modules():
        for value in list(vars(module).values()):
            kind = generator_kind(value)
            if kind == "Generator":
                value.bit_generator.state = type(value.bit_generator)().state
            elif kind:
                value.seed()


# The simulator's time limits and imports


class Clock:
    """A clock of the time module that stops while the referee waits for a team.

    The judge times the teams. A simulator's own limit would count the time of the
    whole machine, so games would not repeat.
    """

    waited = 0.0

    def __init__(self, real: Callable[[], float]) -> None:
        self.real = real

    def __call__(self) -> float:
        return self.real() - Clock.waited

    @staticmethod
    def install() -> None:
        clocks = time.time, time.monotonic, time.perf_counter
        for module in time, *own_modules():
            for name, value in list(vars(module).items()):
                if any(value is clock for clock in clocks):
                    setattr(module, name, Clock(value))


@contextlib.contextmanager
def clocks_stopped() -> Iterator[None]:
    signal.alarm(0)
    start = time.monotonic()
    yield
    Clock.waited += time.monotonic() - start


class SkippedModules:
    """Imports modules without running them. Each name in one is an empty class."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self.patterns = [p + inside for p in patterns for inside in ("", ".*")]

    def find_spec(self, name: str, *_: Any) -> Any:
        if not any(fnmatch.fnmatchcase(name, pattern) for pattern in self.patterns):
            return None
        loader: Any = self
        return importlib.machinery.ModuleSpec(name, loader, is_package=True)

    def create_module(self, spec: Any) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        def member(name: str) -> type:
            if name.startswith("__"):
                raise AttributeError(name)
            return type(name, (), {})

        vars(module)["__getattr__"] = member


def skip_imports(*patterns: str) -> None:
    """Keeps modules such as "players.g*" from running when the simulator imports them.

    The referee has no sandbox, so it must not run a team's code.
    """
    sys.meta_path.insert(0, SkippedModules(patterns))


# Values
#
# A value that JSON lacks is an object whose first key starts with $. The wire
# format is released: old copies of this file meet newer adapters.

SCALARS = (type(None), bool, str)
SEQUENCES = {cls.__name__: cls for cls in (tuple, set, frozenset)}
MAPPINGS = {c.__name__: c for c in (dict, collections.Counter, collections.OrderedDict)}
FACTORIES = {cls.__name__: cls for cls in (int, float, bool, str, list, set, dict)}
PLAIN_DTYPE = re.compile(r"[<>|][biufcSUmM]\d{1,4}(\[\w{1,4}\])?")
LARGEST_INT = 2**63
MAX_WEIGHT = 5_000_000  # parts of a value, each as often as it is referred to
MAX_UNPACKED = 32 << 20
PACK_FROM_DEPTH = 28  # the judge refuses deep replies


class BadValue(TypeError):
    """A value can't cross between the referee and a team."""


def to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def depth_of(tree: Any) -> int:
    if isinstance(tree, dict):
        tree = list(tree.values())
    return 1 + max(map(depth_of, tree), default=0) if isinstance(tree, list) else 0


def pack(body: Message, from_bytes: int) -> Message:
    """Compresses a message that is long or deep. Others stay readable in replays."""
    text = to_json(body)
    if len(text) < from_bytes and depth_of(body) < PACK_FROM_DEPTH:
        return body
    return {"packed": to_base64(zlib.compress(text.encode(), 1))}


def unpack(message: Message, limit: int = 0) -> Message:
    if "packed" not in message:
        return message
    text = zlib.decompressobj().decompress(base64.b64decode(message["packed"]), limit)
    return {**message, **json.loads(text)}


def name_of(cls: type) -> str:
    return f"{cls.__module__}:{cls.__qualname__}"


def short_name(name: str) -> str:
    return re.sub(r"[^\w.]", "", name.rpartition(":")[2])[:60]


def is_record(cls: type) -> bool:
    """Whether an instance is no more than its attributes."""
    if cls is types.SimpleNamespace:
        return True
    try:
        object.__new__(cls)
    except TypeError:  # part of it is written in C
        return False
    hooks = {"__new__", "__reduce__", "__reduce_ex__", "__getstate__"}
    special = (c for c in cls.__mro__[:-1] if hooks & vars(c).keys())
    return not any(is_library(c.__module__) for c in special)


def fields_of(value: Any) -> dict[str, Any]:
    fields = dict(getattr(value, "__dict__", {}))
    for cls in type(value).__mro__:
        for name, member in vars(cls).items():
            if isinstance(member, types.MemberDescriptorType) and hasattr(value, name):
                fields[name] = getattr(value, name)
    return {name: v for name, v in fields.items() if not name.startswith("__")}


class Codec:
    """One end of the link between the referee and a seat.

    Both ends number the objects that cross, the referee from 1 up and the team
    from -1 down, so that an object that comes back is still itself.
    """

    def __init__(self, step: int) -> None:
        self.counter = itertools.count(step, step)
        self.numbers: dict[int, int] = {}  # by id
        self.objects: dict[int, Callable[[], Any]] = {}  # by number
        # These are for the current message only.
        self.written: dict[int, Any] = {}
        self.read: dict[int, tuple[Any, int]] = {}
        self.weight = 0

    def find_class(self, name: str) -> Any:
        raise NotImplementedError

    def class_name(self, cls: type) -> str:
        raise NotImplementedError

    def write_other(self, value: Any) -> Any:
        raise NotImplementedError

    def read_other(self, tag: str, tree: Message) -> Any:
        raise NotImplementedError

    def read_object(self, tree: Message) -> Any:
        raise NotImplementedError

    def lookup(self, number: int) -> Any:
        return self.objects[number]() if number in self.objects else None

    def bind(self, number: int, value: Any, keep: bool = False) -> int:
        key = id(value)
        self.numbers.pop(id(self.lookup(number)), None)
        self.numbers[key], self.objects[number] = number, lambda: value

        def forget(_: object) -> None:
            del self.numbers[key], self.objects[number]

        if not keep:
            with contextlib.suppress(TypeError):  # it has slots
                self.objects[number] = weakref.ref(value, forget)
        return number

    def number(self, value: Any, keep: bool = False) -> int:
        return self.numbers.get(id(value)) or self.bind(next(self.counter), value, keep)

    def encode(self, value: Any) -> Any:
        try:
            return self.write(value)
        finally:
            self.written = {}

    def decode(self, tree: Any) -> Any:
        try:
            return self.parse(tree)
        finally:
            self.read, self.weight = {}, 0

    def write(self, value: Any) -> Any:
        cls, write = type(value), self.write
        if cls in SCALARS:
            return value
        if cls is int:
            return value if abs(value) <= LARGEST_INT else {"$int": hex(value)}
        if cls is float:
            return value if math.isfinite(value) else {"$float": repr(value)}
        if cls is list:
            if value and all(type(item) is tuple for item in value):
                return {"$tuples": [[write(x) for x in item] for item in value]}
            return [write(item) for item in value]
        if cls is dict and all(type(k) is str and k[:1] != "$" for k in value):
            return {key: write(item) for key, item in value.items()}
        if cls in SEQUENCES.values():
            return {"$" + cls.__name__: [write(item) for item in value]}
        if cls in MAPPINGS.values() or cls is collections.defaultdict:
            pairs = [[write(key), write(item)] for key, item in value.items()]
            if cls is not collections.defaultdict:
                return {"$" + cls.__name__: pairs}
            factory = getattr(value.default_factory, "__name__", "")
            return {"$defaultdict": pairs, "factory": factory}
        if cls is collections.deque:
            return {"$deque": [write(item) for item in value], "maxlen": value.maxlen}
        if cls is bytes:
            return {"$bytes": to_base64(value)}
        if cls is complex:
            return {"$complex": write([value.real, value.imag])}
        if cls is Fraction:
            return {"$Fraction": write([value.numerator, value.denominator])}
        if cls is uuid.UUID:
            return {"$UUID": str(value)}
        if isinstance(value, enum.Enum):
            tree = {"$enum": self.class_name(cls), "value": write(value.value)}
            return {**tree, "name": value.name, "plain": isinstance(value, (int, str))}
        if isinstance(value, tuple) and hasattr(cls, "_fields"):
            fields = {name: write(item) for name, item in zip(cls._fields, value)}
            return {"$namedtuple": self.class_name(cls), "fields": fields}
        numpy = sys.modules.get("numpy")
        if numpy and (cls is numpy.ndarray or isinstance(value, numpy.generic)):
            array = numpy.asarray(value)
            shape = list(array.shape) if cls is numpy.ndarray else None
            if array.dtype.kind == "O":
                return {"$array": write(list(array.flat)), "dtype": "O", "shape": shape}
            if array.dtype.kind != "V":
                data = to_base64(array.tobytes())
                return {"$array": data, "dtype": array.dtype.str, "shape": shape}
        return self.write_other(value)

    def write_object(self, value: Any) -> Message:
        number = self.number(value)
        if number in self.written:
            return {"$ref": number}
        self.written[number] = value
        fields = {name: self.write(item) for name, item in fields_of(value).items()}
        return {"$object": self.class_name(type(value)), "id": number, "fields": fields}

    def weigh(self, weight: int) -> None:
        """Counts a value's parts, so that the referee can limit them."""

    def parse(self, tree: Any) -> Any:
        parse = self.parse
        self.weigh(1)
        if type(tree) is list:
            return [parse(item) for item in tree]
        if type(tree) is not dict:
            return tree
        first = next(iter(tree), "")
        if first[:1] != "$":
            return {key: parse(item) for key, item in tree.items()}
        tag, body = first[1:], tree[first]
        if tag == "tuples":
            return [tuple([parse(x) for x in item]) for item in body]
        if tag in SEQUENCES:
            return SEQUENCES[tag]([parse(item) for item in body])
        if tag in MAPPINGS or tag == "defaultdict":
            items = {parse(key): parse(item) for key, item in body}
            if tag in MAPPINGS:
                return MAPPINGS[tag](items)
            return collections.defaultdict(FACTORIES.get(tree["factory"]), items)
        if tag == "deque":
            return collections.deque([parse(item) for item in body], tree["maxlen"])
        if tag == "int":
            return (
                int(body[:4096], 16) if len(body) <= 4096 else refuse("a huge number")
            )
        if tag == "float":
            return float(body)
        if tag == "bytes":
            return base64.b64decode(body)
        if tag == "complex":
            return complex(*map(float, parse(body)))
        if tag == "Fraction":
            top, bottom = parse(body)
            return Fraction(top, int(bottom))
        if tag == "UUID":
            return uuid.UUID(body)
        if tag == "array":
            return self.read_array(body, tree["dtype"], tree["shape"])
        if tag == "object":
            return self.read_object(tree)
        if tag == "ref":
            value, weight = self.read.get(body) or (self.objects[body](), 1)
            self.weigh(weight)
            return value
        return self.read_other(tag, tree)

    def read_array(self, data: Any, dtype: str, shape: list[int] | None) -> Any:
        numpy = importlib.import_module("numpy")
        if dtype == "O":
            items = list(self.parse(data))
            array = numpy.empty(len(items), object)
            for index, item in enumerate(items):
                array[index] = item
        elif PLAIN_DTYPE.fullmatch(dtype):
            array = numpy.frombuffer(base64.b64decode(data), dtype).copy()
        else:
            refuse("an array of a strange type")
        if shape is None:
            return array.reshape(())[()]
        array = array.reshape(shape)
        if array.size == 0:  # it may still have any number of empty rows
            self.weigh(math.prod(filter(None, array.shape)))
        return array


def refuse(what: str) -> NoReturn:
    raise BadValue(what)


class RefereeCodec(Codec):
    """The end that trusts nothing. It runs no constructor that a team names."""

    def __init__(self, allowed: Iterable[type] = ()) -> None:
        super().__init__(1)
        self.allowed = {name_of(cls): cls for cls in allowed}
        self.callbacks: set[int] = set()  # by id

    def class_name(self, cls: type) -> str:
        self.allowed[name_of(cls)] = cls  # a team may return a class that it is sent
        return name_of(cls)

    def find_class(self, name: str) -> Any:
        # The team may know the module by another name.
        alike = (c for c in self.allowed.values() if c.__qualname__ == short_name(name))
        return self.allowed.get(name) or next(alike, None)

    def write_other(self, value: Any) -> Any:
        if isinstance(value, StandIn):
            refuse("one team's player can't be sent to another")
        if isinstance(value, types.MappingProxyType):  # views can't be pickled
            return self.write(dict(value))
        if isinstance(value, (KeysView, ValuesView, ItemsView)):
            return self.write(list(value))
        if isinstance(value, types.ModuleType):
            return {"$module": value.__name__}
        if isinstance(value, type):
            return {"$class": self.class_name(value)}
        tree: Message
        if kind := generator_kind(value):
            tree = {"$generator": kind}  # its state would give the deal away
        elif isinstance(value, (logging.Logger, logging.LoggerAdapter)):
            levels = (n for n in range(0, 60, 10) if value.isEnabledFor(n))
            tree = {"$logger": next(levels, 60)}
        elif is_record(type(value)):
            return self.write_object(value)
        elif callable(value) and not hasattr(value, "free_symbols"):
            self.callbacks.add(id(value))
            tree = {"$callback": getattr(value, "__name__", "callback")}
        else:
            tree = {"$pickle": to_base64(pickle.dumps(value, 4))}
        return {**tree, "id": self.number(value, keep=True)}

    def weigh(self, weight: int) -> None:
        self.weight += weight
        if self.weight > MAX_WEIGHT:
            refuse("a value with too many parts")

    def need_class(self, name: str, fits: Callable[[type], bool]) -> Any:
        cls = self.find_class(name)
        if cls is None or not fits(cls):
            refuse(f"a {short_name(name)}, which the referee doesn't allow")
        return cls

    def read_other(self, tag: str, tree: Message) -> Any:
        name = tree["$" + tag]
        if tag == "enum":
            value = self.parse(tree["value"])
            if tree["plain"] and not self.find_class(name):
                return value
            return self.need_class(name, lambda c: issubclass(c, enum.Enum))(value)
        if tag == "namedtuple":
            fields = {key: self.parse(item) for key, item in tree["fields"].items()}
            if not self.find_class(name):
                return tuple(fields.values())
            cls = self.need_class(name, lambda c: issubclass(c, tuple))
            return tuple.__new__(cls, [fields[key] for key in cls._fields])
        if tag == "class":
            return self.need_class(name, lambda _: True)
        refuse("a value of an unknown kind")

    def read_object(self, tree: Message) -> Any:
        cls, number = self.need_class(tree["$object"], is_record), tree["id"]
        if type(number) is not int or number == 0 or number in self.read:
            refuse("an object with a wrong number")
        value = cls() if cls is types.SimpleNamespace else object.__new__(cls)
        before, self.read[number] = self.weight, (value, 1)
        declared = {f.name for f in dataclass_fields(cls)}
        for name, item in tree["fields"].items():
            member = getattr(cls, name, None)
            hides = callable(member) or isinstance(member, property)
            if name.startswith("__") or hides and name not in declared:
                refuse(f"a {cls.__name__} with a field that its class forbids")
            object.__setattr__(value, name, self.parse(item))
        if not all(hasattr(value, f.name) for f in dataclass_fields(cls) if f.init):
            refuse(f"a {cls.__name__} that lacks a field")
        weight = self.weight - before
        original = self.lookup(number)
        if original is None:
            if number < 0:
                self.bind(number, value)
        elif snapshot(original) == snapshot(value):
            value = original
        elif is_record(type(original)):
            self.bind(number, value)
        self.weigh(weight // 8)  # comparing takes time too
        self.read[number] = value, weight
        return value


def dataclass_fields(cls: type) -> Sequence[dataclasses.Field[Any]]:
    return dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()


def snapshot(value: Any) -> Any:
    """What a value holds now, to tell later whether it has changed."""
    return RefereeCodec().encode(value)


def describe_error(error: BaseException) -> Message:
    names = [name_of(cls) for cls in type(error).__mro__]
    return {"types": names, "text": str(error)[:2000].encode(errors="replace").decode()}


def rebuild_error(tree: Message, codec: Codec) -> Exception:
    """Makes an exception of the same name, which the same handlers catch."""
    names, text = [str(name) for name in tree["types"][:20]], str(tree["text"])
    for name in [*names, "builtins:Exception"]:
        module, _, own = name.partition(":")
        cls = (
            vars(builtins).get(own) if module == "builtins" else codec.find_class(name)
        )
        if isinstance(cls, type) and issubclass(cls, Exception):
            with contextlib.suppress(TypeError):
                made = type(short_name(names[0]), (cls,), {"__str__": lambda _: text})
                native: Any = next(c for c in cls.__mro__ if c.__module__ == "builtins")
                error: Exception = native.__new__(made)  # and no __init__ of a class
                error.args = (text,)
                return error
    refuse("an exception of an unknown kind")


# Stand-ins for the teams' classes

REPLY_KEYS = ("value", "error", "callback", "kept", "packed")
MAX_CALLBACKS = 50_000  # in a game, shared out; the judge allows 100,000 requests


class Retired(RuntimeError, AttributeError):
    """Raised by a player whose seat is out of the game."""


class Link:
    """The referee's connection to one seat's process."""

    def __init__(self, game: Game, seat: int) -> None:
        self.game, self.seat = game, seat
        self.codec = RefereeCodec(game._allowed)
        self.players = itertools.count()
        self.callbacks = MAX_CALLBACKS // game.seats
        self.has_player = False
        self.init_failure = ""  # why a constructor failed

    def request(self, head: Message, body: Message) -> tuple[Any, list[Any]]:
        """Returns a value and the attributes that were kept, or raises."""
        while True:
            reply = self.exchange(head, body)
            try:
                reply = unpack(reply, MAX_UNPACKED)
                if "callback" in reply:
                    function, args, kwargs = self.codec.decode(reply["callback"])
                    if id(function) not in self.codec.callbacks:
                        refuse("a call of something that is no callback")
                elif "error" in reply:
                    error = rebuild_error(reply["error"], self.codec)
                    break
                else:
                    value = self.codec.decode(reply["value"])
                    return value, list(reply.get("kept", []))
            except Exception as cause:  # noqa: BLE001
                what = cause if type(cause) is BadValue else "what can't be read"
                error = BadValue(f"gave {what}")
                break
            head, body = {"type": "answer"}, self.call_back(function, args, kwargs)
        raise self.own(error)

    def own(self, error: Exception) -> Exception:
        vars(error)["judge_seat"] = self.seat
        return error

    def exchange(self, head: Message, body: Message) -> Message:
        game, seat = self.game, self.seat
        reply: Message | None = None
        if seat not in game.retired:
            try:
                message = {**head, **pack(self.codec.encode(body), 64 << 10)}
            except Exception:  # noqa: BLE001
                fail(f"What {head.get('name')} takes can't be sent to a team.")
            same_move = head["type"] == "answer"
            reply = game._ask({seat: message}, REPLY_KEYS, same_move)[seat]
        if reply is None:
            raise self.own(Retired(f"seat {seat} is out of the game"))
        return reply

    def call_back(self, function: Any, args: Any, kwargs: Any) -> Message:
        self.callbacks -= 1
        if self.callbacks < 0:
            most = MAX_CALLBACKS // self.game.seats
            self.game.retire(self.seat, f"it made over {most} callbacks", "make fewer")
            return {}
        try:
            return {"value": function(*args, **kwargs)}
        except Exception as error:  # noqa: BLE001
            return {"error": describe_error(error)}


class Remote:
    """One instance of a team's class, in its seat's process."""

    def __init__(self, link: Link, base: Any, fallback: Any, call: Message) -> None:
        self.link, self.number = link, next(link.players)
        self.base, self.fallback, self.call = base, fallback, call
        self.methods: list[Any] = []
        self.values: dict[str, Any] = {}  # attributes, as they were last seen
        self.agreed: dict[str, Any] = {}  # a snapshot of each, as the team has it
        self.current: set[str] = set()  # those that no call has changed since
        self.unsendable: set[str] = set()  # such as another player; they stay here
        self.spare: Any = None
        try:
            body = {**call, "base": base and name_of(base)}
            self.methods = list(self.request("new", "__init__", body))
            link.has_player = True
        except Exception as error:  # noqa: BLE001
            link.init_failure = blame("__init__", error)
            if fallback is None and not isinstance(error, Retired):
                link.game.foul(link.seat, link.init_failure)
                raise link.own(error)
            link.game.retire(link.seat, link.init_failure, SEE_THE_LOG)

    def request(self, kind: str, name: str, body: Message) -> Any:
        for key, value in self.values.items():
            try:
                now = snapshot(value)
            except Exception:  # noqa: BLE001
                self.unsendable.add(key)
                continue
            self.unsendable.discard(key)
            if now != self.agreed.get(key, self):
                self.agreed[key] = now
                body.setdefault("set", {})[key] = value
        current = self.current
        if kind == "call":
            self.current = set()
        head = {"type": kind, "player": self.number, "name": name}
        with self.link.game._lock:
            value, kept = self.link.request(head, body)
        self.current |= {key for key in current if key in kept}
        return self.values.get(name) if kind == "get" and name in kept else value

    def local(self) -> Any:
        """An instance in this process, for when the team's gives no answer."""
        if self.spare is None:
            cls = self.fallback or concrete(self.base.__name__, (self.base,), {})
            self.spare = cls(*self.call["args"], **self.call["kwargs"])
        for name in self.values.keys() & vars(self.spare).keys():
            vars(self.spare)[name] = self.values[name]
        return self.spare

    def invoke(self, name: str, args: Any, kwargs: Any) -> Any:
        try:
            return self.request("call", name, {"args": list(args), "kwargs": kwargs})
        except Exception as error:
            self.link.game.foul(self.link.seat, blame(name, error))
            if self.fallback is None:
                raise
        return getattr(self.local(), name)(*args, **kwargs)

    def get(self, name: str) -> Any:
        if name in self.current or name in self.unsendable:
            return self.values[name]
        if name not in self.methods:
            try:
                self.set(name, self.request("get", name, {}))
                self.agreed[name] = snapshot(self.values[name])
                return self.values[name]
            except Retired:
                if name in self.values:
                    return self.values[name]
                if not (self.fallback or self.base) or not hasattr(self.local(), name):
                    raise
                if not callable(value := getattr(self.local(), name)):
                    return value
        return lambda *args, **kwargs: self.invoke(name, args, kwargs)

    def set(self, name: str, value: Any) -> None:
        self.values[name] = value
        self.current.add(name)
        self.agreed.pop(name, None)


SEE_THE_LOG = "look for the traceback in the bot's log"
CHECK_THE_LOG_AND_RULES = SEE_THE_LOG + ", and return only what the rules allow"


def blame(name: str, error: Exception) -> str:
    """Leaves out the exception's text, since the whole class may read this."""
    if type(error) is BadValue:
        return f"{name} {error}"
    return f"{name} raised {type(error).__name__}"


def concrete(name: str, bases: tuple[type, ...], members: Message) -> Any:
    cls: Any = types.new_class(name, bases, {}, lambda body: body.update(members))
    cls.__abstractmethods__ = frozenset()
    return cls


class StandIn:
    """Passes all that the simulator does with a player to a Remote."""

    __team__: tuple[Link, Any, Any]
    __remote__: Remote

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        call = {"args": list(args), "kwargs": kwargs}
        object.__setattr__(self, "__remote__", Remote(*self.__team__, call))

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("__"):
            return object.__getattribute__(self, name)
        return self.__remote__.get(name)

    def __setattr__(self, name: str, value: Any) -> None:
        self.__remote__.set(name, value)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.__remote__.invoke("__call__", args, kwargs)

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return self.__team__[0].seat  # an address would reorder sets

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def __deepcopy__(self, memo: object) -> StandIn:
        return self


def fail(advice: str) -> NoReturn:
    """Ends the referee, where the simulator would take an exception for a team's."""
    traceback.print_exc()
    print(advice, file=sys.stderr, flush=True)
    os._exit(1)


# Games


class Diverged(BaseException):
    """A second try at a game made a different request from the first."""


@dataclasses.dataclass
class Tape:
    """What has passed in a game, so that it can be played again up to a point."""

    # For each seat: when it was asked, a hash of the request, and the reply.
    replies: list[list[tuple[int, int, str]]]
    blamed: dict[int, str]  # why a seat retires where its replies end
    ruled: collections.Counter[str]  # the rulings that the judge has had

    def cut(self, seat: int, count: int, reason: str) -> Tape:
        replies = [list(each) for each in self.replies]
        del replies[seat][-count:]
        return Tape(replies, {**self.blamed, seat: reason}, self.ruled)


class Game:
    """One game, as the function that plays it sees it."""

    def __init__(self, play: Message, rules: Rules, tape: Tape) -> None:
        self.seed: int = play["seed"]
        self.params: dict[str, Any] = dict(play["params"])
        self.data: Any = json.loads(json.dumps(play.get("data")))
        self.seats = len(tape.replies)
        self.details: dict[str, Any] = {d: [0] * self.seats for d in rules.details}
        self.retired: set[int] = set()
        self._allowed, self._tape = rules.allowed, tape
        self._links = [Link(self, seat) for seat in range(self.seats)]
        self._frames: list[Message] = []
        self._rulings: list[str] = []
        self._ruled: collections.Counter[str] = collections.Counter()
        self._asked = [0] * self.seats
        self._lock = threading.RLock()
        self._live = self._diverged = False

    def classes(self, base: Any = None, fallback: Any = None) -> list[Any]:
        """Returns a stand-in for each seat's class.

        base is the class that teams extend. fallback is a player of the simulator's
        own, which moves for a team that raises or is retired.
        """
        bases = (StandIn, base) if base else (StandIn,)
        return [
            concrete(f"Player{link.seat}", bases, {"__team__": (link, base, fallback)})
            for link in self._links
        ]

    def seat_of(self, player: Any) -> int:
        """The seat of a stand-in class or of its instance."""
        seat: int = player.__team__[0].seat if hasattr(player, "__team__") else player
        return seat

    def ask(self, messages: Mapping[int, Message], keys: Sequence[str]) -> Any:
        """Sends {seat: message} at once, and returns {seat: reply, or None}."""
        return self._ask(messages, keys, same_move=False)

    def foul(self, player: Any, reason: str) -> None:
        """Counts a mistake against a player or a seat, which plays on."""
        if (seat := self.seat_of(player)) not in self.retired:
            self._rule(type="foul", seat=seat, reason=reason)

    def retire(self, player: Any, reason: str, fix: str = "") -> None:
        """Puts a player or a seat out of the game."""
        if (seat := self.seat_of(player)) not in self.retired:
            self.retired.add(seat)
            self._rule(type="retire", seat=seat, reason=reason, fix=fix)

    def frame(self, text: str, svg: str | None = None, seats: Any = None) -> None:
        """Adds a step to the replay. seats may see it: "all", or a list."""
        frame = {"text": text, "svg": svg, "seats": seats}
        self._frames.append({k: v for k, v in frame.items() if v is not None})

    def _rule(self, **ruling: Any) -> None:
        self._rulings.append(to_json(ruling))

    def _send(self, message: Message) -> None:
        if self._diverged:
            raise Diverged
        self._live = True
        for ruling in self._rulings:
            self._ruled[ruling] += 1
            if self._ruled[ruling] > self._tape.ruled[ruling]:
                self._tape.ruled[ruling] += 1
                send(json.loads(ruling))
        self._rulings.clear()
        send(message)

    def _ask(
        self, messages: Mapping[int, Message], keys: Sequence[str], same_move: bool
    ) -> dict[int, Any]:
        tape, replies = self._tape, dict.fromkeys(messages)
        for seat in tape.blamed.keys() & messages.keys():
            if self._asked[seat] >= len(tape.replies[seat]):
                self.retire(seat, tape.blamed[seat], CHECK_THE_LOG_AND_RULES)
        hashes = {
            s: hash(to_json(m)) for s, m in messages.items() if s not in self.retired
        }
        if new := [s for s in hashes if self._asked[s] == len(tape.replies[s])]:
            more = {"keys": keys, "same_move": True} if same_move else {"keys": keys}
            requests = [{"seat": s, "message": messages[s], **more} for s in new]
            with clocks_stopped():
                self._send({"type": "ask", "requests": requests})
                received = receive()["replies"]
            for seat, reply in zip(new, received):
                entry = sum(self._asked), hashes[seat], to_json(reply)
                tape.replies[seat].append(entry)
        for seat, wanted in hashes.items():
            _, asked, text = tape.replies[seat][self._asked[seat]]
            if asked != wanted:
                self._diverged = True
                raise Diverged
            self._asked[seat] += 1
            replies[seat] = json.loads(text)
            if replies[seat] is None:
                self.retired.add(seat)
        return replies


@dataclasses.dataclass
class Rules:
    play: Callable[[Game], Any]
    details: Sequence[str]
    allowed: Sequence[type]
    worst: Any

    def attempt(self, play: Message, tape: Tape) -> tuple[Game, BaseException | None]:
        """Plays a game, from the tape as far as that goes."""
        seed_all(play["seed"])
        reseed_globals()
        game = Game(play, self, tape)
        try:
            scores = self.play(game)
            if isinstance(scores, Mapping):
                by_seat = {game.seat_of(key): score for key, score in scores.items()}
                scores = [by_seat[seat] for seat in range(game.seats)]
            self.finish(game, [float(score) for score in scores])
        except (Exception, SystemExit, Diverged) as error:  # noqa: BLE001
            return game, error
        return game, None

    def floor(self, game: Game) -> float:
        return float(self.worst(game) if callable(self.worst) else self.worst)

    def finish(self, game: Game, scores: list[float]) -> None:
        if not all(abs(score) <= 1e15 for score in scores):
            raise ValueError(f"the scores {scores} are not all within ±1e15")
        for link in game._links:
            # Otherwise it would score with whatever the simulator put in its place.
            if link.init_failure and not link.has_player:
                game.retire(link.seat, link.init_failure, SEE_THE_LOG)
        lowest = min(self.floor(game), *scores)
        scores = [lowest if s in game.retired else x for s, x in enumerate(scores)]
        result = {"scores": scores, "details": game.details, "frames": game._frames}
        game._send({"type": "result", **result})

    def run(self, play: Message, seats: int) -> None:
        """Plays a game. If a reply breaks it, plays on as if that seat had crashed."""
        tape = Tape([[] for _ in range(seats)], {}, collections.Counter())
        game, error = self.attempt(play, tape)
        while error is not None:
            traceback.print_exception(type(error), error, error.__traceback__)
            culprit = culprit_of(error)
            reason = f"its reply made the simulator raise {type(error).__name__}"
            if culprit is not None:
                reason = f"the simulator can't go on after its {type(error).__name__}"
                if not game._links[culprit].has_player:
                    reason = game._links[culprit].init_failure
            for seat, count in suspects(game, culprit):
                again, later = self.attempt(play, game._tape.cut(seat, count, reason))
                if again._live:
                    game, error = again, later
                    break
                if seats == 1 and isinstance(later, Retired):
                    culprit = seat
            else:
                if culprit is None:
                    sys.exit(ADVICE)
                game.retire(culprit, reason, SEE_THE_LOG)
                game.frame(f"The game ends, since seat {culprit} is out.", seats="all")
                return self.finish(game, [self.floor(game)] * seats)


ADVICE = "If a team's reply is the cause, check it, or give classes() a fallback."


def culprit_of(error: BaseException | None) -> int | None:
    """The seat whose exception this is, or led to it."""
    for _ in range(20):  # a chain may be a loop
        if error is not None and "judge_seat" not in vars(error):
            error = error.__cause__ or error.__context__
    seat: int | None = getattr(error, "judge_seat", None)
    return seat


def suspects(game: Game, culprit: int | None) -> Iterator[tuple[int, int]]:
    """Yields a seat and how many replies to take back, the likeliest first."""
    replies = game._tape.replies
    seats = [s for s in range(game.seats) if culprit in (None, s)]
    seats = [s for s in seats if replies[s] and s not in game.retired]
    seats.sort(key=lambda seat: -replies[seat][-1][0])
    for count in (1, 2, 3):
        yield from ((seat, count) for seat in seats if count <= len(replies[seat]))


def classes_in(allowed: Any) -> list[type]:
    if isinstance(allowed, type):
        return [allowed]
    members = [member for member in vars(allowed).values() if isinstance(member, type)]
    return [cls for cls in members if cls.__module__.startswith(allowed.__name__)]


def referee(
    play: Callable[[Game], Any],
    *,
    name: str,
    seats: int | Mapping[str, int],
    params: Mapping[str, Any] | None = None,
    details: Sequence[str] = (),
    allow: Iterable[Any] = (),
    worst: float | Callable[[Game], float] = 0,
    **declared: Any,
) -> NoReturn:
    """Serves the judge. play plays one game, and returns the scores by seat.

    params maps a name to its default, or to {"default": 3, "min": 1}. allow lists
    classes, or modules of them, that teams may return without having been sent one.
    worst is the lowest score of legal play, which a retired seat gets. The rest,
    such as teams and deals_file, go into the declaration as they are.
    """
    allowed = [cls for item in allow for cls in classes_in(item)]
    rules = Rules(play, details, allowed, worst)
    Clock.install()
    declared.update(name=name, seats=seats, details=list(details), params=[])
    for key, value in (params or {}).items():
        param = value if isinstance(value, dict) else {"default": value}
        declared["params"].append({"name": key, **param})
    while True:
        message = receive()
        if message["type"] == "hello":
            send({"type": "game", "protocol": 1, **declared})
        elif message["type"] == "play":
            # A child plays, so that what the simulator keeps reaches no later game.
            if not (child := os.fork()):
                rules.run(message, message.get("seats", seats))
                sys.stdout.flush()
                os._exit(0)
            if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
                sys.exit(status if status > 0 else 128 - status)

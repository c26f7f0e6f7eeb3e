"""Feeds the referee's decoder mutants of true replies. None may hang, run code or make a forbidden type."""

# ruff: noqa: BLE001, S112

import builtins
import collections
import dataclasses
import enum
import json
import random
import sys
import uuid
import zlib
from fractions import Fraction

sys.path.insert(0, ".")
from judge_kit.codec import (
    MAX_UNPACKED,
    name_of,
    to_base64,
    unpack,
)
from judge_kit.distrust import (
    RefereeCodec,
    rebuild_error,
    snapshot,
)


class Color(enum.Enum):
    RED = 1


@dataclasses.dataclass(frozen=True)
class Pair:
    a: object
    b: object


class Forbidden:
    pass


Point = collections.namedtuple("Point", "x y")
samples = [
    Pair(Color.RED, (1, 2.5)),
    {Pair(1, 2): [Point(1, 2)]},
    {1, 2},
    collections.deque([b"a"]),
    collections.defaultdict(int, a=1),
    [(10**30, float("inf"))],
    uuid.uuid4(),
    Fraction(1, 2),
    1j,
    Color,
    Forbidden(),
    Forbidden,
    range(3),
    print,
    json,
    random.Random(),
]
permitted = {
    type(None),
    bool,
    int,
    float,
    str,
    bytes,
    complex,
    list,
    tuple,
    set,
    frozenset,
    dict,
    Fraction,
    uuid.UUID,
    Color,
    Pair,
    Point,
    collections.deque,
    collections.defaultdict,
    collections.Counter,
    collections.OrderedDict,
}
try:
    import numpy

    samples += [numpy.eye(2), numpy.int8(1), numpy.array([None, 1])]
except ImportError:
    numpy = None
trees = [snapshot(sample) for sample in samples]


def parts(tree):
    yield tree
    for child in (
        [*tree, *tree.values()]
        if isinstance(tree, dict)
        else tree
        if isinstance(tree, list)
        else []
    ):
        yield from parts(child)


pool = [part for tree in trees for part in parts(tree)] + [
    None,
    -1,
    0,
    10**18,
    [],
    {},
    {"$ref": 1},
    "os:system",
    "builtins:eval",
    "__class__",
    "|O8",
]
words = [part for part in pool if isinstance(part, str)]
rng = random.Random(1)


def mutate(tree):
    if rng.random() < 0.08:
        return rng.choice(pool)
    if isinstance(tree, list):
        return [mutate(item) for item in tree]
    if isinstance(tree, dict):
        return {
            rng.choice(words) if rng.random() < 0.04 else k: mutate(v)
            for k, v in tree.items()
        }
    return tree


def check(value, seen):
    if id(value) in seen or value is Color or value is Pair or value is Point:
        return
    seen[id(value)] = value
    if numpy and isinstance(value, (numpy.ndarray, numpy.generic)):
        inside = list(value.flat) if value.dtype.kind == "O" else []
    else:
        assert type(value) in permitted, type(value)
        inside = (
            [*value, *value.values()]
            if isinstance(value, dict)
            else vars(value).values()
            if type(value) is Pair
            else value
        )
    if (
        isinstance(value, (list, tuple, set, frozenset, dict, collections.deque, Pair))
        or type(inside) is list
    ):
        for item in inside:
            check(item, seen)


def decode(tree):
    return RefereeCodec([Color, Pair, Point]).decode(tree)


def refused(call, *args):
    try:
        call(*args)
    except Exception:
        return True
    return False


danger = []
sys.addaudithook(
    lambda event, args: (
        event.startswith(("pickle.", "exec", "compile", "os.system", "subprocess"))
        and danger.append(event)
    )
)
accepted = 0
for _ in range(int(sys.argv[1])):
    tree = mutate(rng.choice(trees))
    try:
        value = decode(tree)
    except Exception:
        continue
    accepted += 1
    check(value, {})
assert not danger, danger
assert 0.2 < accepted / int(sys.argv[1]) < 0.8, accepted

# Small messages that stand for huge values.
doubled = 0
for level in range(1, 60):
    doubled = {
        "$object": name_of(Pair),
        "id": -level,
        "fields": {"a": doubled, "b": {"$ref": 1 - level} if level > 1 else 0},
    }
assert refused(decode, {"$set": [doubled]})
assert refused(decode, {"$array": "", "dtype": "<f8", "shape": [10**9, 0]})
assert refused(
    unpack,
    {
        "packed": to_base64(
            zlib.compress(b'{"value":0' + b" " * (MAX_UNPACKED + 1) + b"}")
        )
    },
    MAX_UNPACKED,
)
for name in (
    "builtins:SystemExit",
    "builtins:eval",
    "builtins:ExceptionGroup",
    "builtins:UnicodeDecodeError",
    "os:system",
):
    assert str(rebuild_error({"types": [name], "text": "x"}, RefereeCodec())) == "x"

# Every built-in exception is caught as itself.
for name, cls in vars(builtins).items():
    if isinstance(cls, type) and issubclass(cls, Exception) and "Group" not in name:
        tree = {"types": [name_of(cls)], "text": "x"}
        assert isinstance(rebuild_error(tree, RefereeCodec()), cls), name

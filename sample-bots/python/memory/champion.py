#!/usr/bin/env python3
"""Plays Memory with perfect recall, and takes a pair as soon as it knows of one."""

import json
import sys
from collections.abc import Generator


def play(cards: int) -> Generator[int, str, None]:
    """Yield each card to flip, and get its letter back."""
    where: dict[str, int] = {}  # the first card seen with each letter
    unseen = iter(range(1, cards + 1))
    for first in unseen:
        letter = yield first
        if letter in where:
            yield where[letter]
            continue
        where[letter] = first
        second = next(unseen)
        letter = yield second
        twin = where.setdefault(letter, second)
        if twin not in (first, second):
            yield twin
            yield second


def send(reply: dict[str, object]) -> None:
    print(json.dumps(reply), flush=True)


def main() -> None:
    flips = play(0)
    for line in sys.stdin:
        message = json.loads(line)
        # Other types, such as "end", need no reply.
        if message["type"] == "start":
            flips = play(2 * message["params"]["pairs"])
            send({"ready": True, "reusable": True})
        elif message["type"] == "flip":
            last = message["last"]
            send({"card": flips.send(last["letter"]) if last else next(flips)})


if __name__ == "__main__":
    main()

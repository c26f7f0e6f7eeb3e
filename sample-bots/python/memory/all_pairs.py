#!/usr/bin/env python3
"""Plays Memory blind: it tries every two cards, in at most 2,450 flips for 50."""

import itertools
import json
import sys


def send(reply: dict[str, object]) -> None:
    print(json.dumps(reply), flush=True)


def main() -> None:
    plan: list[int] = []
    for line in sys.stdin:
        message = json.loads(line)
        # Other types, such as "end", need no reply.
        if message["type"] == "start":
            cards = range(1, 2 * message["params"]["pairs"] + 1)
            plan = [card for pair in itertools.combinations(cards, 2) for card in pair]
            send({"ready": True, "reusable": True})
        elif message["type"] == "flip":
            send({"card": plan[message["flips"]]})


if __name__ == "__main__":
    main()

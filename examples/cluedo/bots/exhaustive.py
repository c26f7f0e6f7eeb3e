#!/usr/bin/env python3
"""A detective that ignores the answers and tries all 360 theories in order."""

import itertools
import json
import sys


def send(reply: dict[str, object]) -> None:
    print(json.dumps(reply), flush=True)


def main() -> None:
    untried: list[tuple[int, int, int]] = []
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            untried = list(itertools.product(range(1, 7), range(1, 11), range(1, 7)))
            send({"ready": True, "reusable": True})
        elif message["type"] == "theory":
            murderer, place, weapon = untried.pop(0)
            send({"murderer": murderer, "place": place, "weapon": weapon})


if __name__ == "__main__":
    main()

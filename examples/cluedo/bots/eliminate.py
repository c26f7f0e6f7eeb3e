#!/usr/bin/env python3
"""A detective that rules out one possibility with each answer.

There are 5 + 9 + 5 wrong ones, so its 20th theory at the latest is right.
"""

import json
import sys

PARTS = ["murderer", "place", "weapon"]


def send(reply: object) -> None:
    print(json.dumps(reply), flush=True)


def main() -> None:
    theory: dict[str, int] = {}
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            theory = dict.fromkeys(PARTS, 1)
            send({"ready": True, "reusable": True})
        elif message["type"] == "theory":
            if message["answer"] is not None:
                theory[PARTS[message["answer"] - 1]] += 1
            send(theory)


if __name__ == "__main__":
    main()

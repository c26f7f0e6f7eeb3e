#!/usr/bin/env python3
"""The smallest Memory bot: it flips any card that is face down."""

import json
import random
import sys


def send(reply: dict[str, object]) -> None:
    print(json.dumps(reply), flush=True)


def main() -> None:
    rng = random.Random()
    cards = range(0)
    for line in sys.stdin:
        message = json.loads(line)
        # Other types, such as "end", need no reply.
        if message["type"] == "start":
            rng.seed(message["seed"])
            cards = range(1, 2 * message["params"]["pairs"] + 1)
            send({"ready": True, "reusable": True})
        elif message["type"] == "flip":
            face_up = message["last"]["card"] if message["flips"] % 2 else None
            send({"card": rng.choice([card for card in cards if card != face_up])})


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""The smallest Four Cards gnome: it tosses a coin for each card."""

import json
import random
import sys


def send(reply: dict[str, object]) -> None:
    print(json.dumps(reply), flush=True)


def main() -> None:
    rng = random.Random()
    corners = range(0)
    for line in sys.stdin:
        message = json.loads(line)
        # Other types, such as "end", need no reply.
        if message["type"] == "start":
            rng.seed(message["seed"])
            corners = range(message["params"]["cards"])
            send({"ready": True, "reusable": True})
        elif message["type"] == "flip":
            send({"flip": [corner for corner in corners if rng.random() < 0.5]})


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Bids any card from its hand."""

import json
import random
import sys


def send(reply: dict[str, object]) -> None:
    print(json.dumps(reply), flush=True)


def main() -> None:
    rng = random.Random()
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            rng.seed(message["seed"])
            send({"ready": True, "reusable": True})
        elif message["type"] == "bid":
            send({"card": rng.choice(message["hand"])})


if __name__ == "__main__":
    main()

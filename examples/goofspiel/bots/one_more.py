#!/usr/bin/env python3
"""Bids one more than the prize is worth, and its 1 for the top prize."""

import json
import sys


def send(reply: dict[str, object]) -> None:
    print(json.dumps(reply), flush=True)


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            send({"ready": True, "reusable": True})
        elif message["type"] == "bid":
            bid = message["prize"] + 1
            send({"card": bid if bid in message["hand"] else 1})


if __name__ == "__main__":
    main()

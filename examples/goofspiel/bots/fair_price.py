#!/usr/bin/env python3
"""Bids what the prize is worth."""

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
            send({"card": message["prize"]})


if __name__ == "__main__":
    main()

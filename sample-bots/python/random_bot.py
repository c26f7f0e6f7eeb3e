#!/usr/bin/env python3
"""The smallest Clock bot: it keeps no cards, and plays at random.

The judge writes one JSON object a line to stdin, and reads one a line from
stdout. Print anything else to stderr, and it ends up in the bot's log.

Don't rename this file to random.py: `import random` would then import it.
"""

import json
import random
import sys


def send(reply: dict[str, object]) -> None:
    print(json.dumps(reply), flush=True)


def main() -> None:
    rng = random.Random()
    for line in sys.stdin:
        message = json.loads(line)
        # Other types, such as "end", need no reply.
        if message["type"] == "start":
            # Nothing is left of the last game, so one process can play many.
            rng.seed(message["seed"])
            send({"ready": True, "reusable": True})
        elif message["type"] == "keep":
            send({"keep": []})
        elif message["type"] == "turn":
            letter = rng.choice(message["hand"])
            hour = rng.choice(message["open"])
            send({"letter": letter, "hour": hour})


if __name__ == "__main__":
    main()

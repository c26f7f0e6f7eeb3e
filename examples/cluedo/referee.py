#!/usr/bin/env python3
"""A referee for Cluedo, from IOI 2010. README.md has the rules."""

import json
import random
import sys
from typing import Any

PARTS = {"murderer": 6, "place": 10, "weapon": 6}
LEGAL = 'reply like {"murderer":6,"place":10,"weapon":6}, with no number higher than these or below 1'


def send(**message: object) -> None:
    print(json.dumps(message), flush=True)


def ask(message: dict[str, object]) -> Any:
    """Return the detective's reply, or None if the judge has retired it."""
    send(type="ask", requests=[{"seat": 0, "message": message, "keys": list(PARTS)}])
    return json.loads(sys.stdin.readline())["replies"][0]


def objection(theory: dict[str, object]) -> str:
    """Say what is illegal about a theory, if anything. It may hold any JSON."""
    for part, count in PARTS.items():
        if part not in theory:
            return f'the reply has no "{part}"'
        if isinstance(theory[part], bool) or theory[part] not in range(1, count + 1):
            return f"there is no {part} {json.dumps(theory[part])}"
    return ""


def spell(theory: dict[str, int]) -> str:
    return ", ".join(f"{part} {int(theory[part])}" for part in PARTS)


def play(seed: int, limit: int) -> None:
    rng = random.Random(seed)
    truth = {part: rng.randint(1, count) for part, count in PARTS.items()}
    frames = [f"The truth is {spell(truth)}."]
    theories, answer = 0, None
    while answer != 0 and theories < limit:
        theory = ask({"type": "theory", "answer": answer})
        if theory is None:
            break
        if reason := objection(theory):
            send(type="retire", seat=0, reason=reason, fix=LEGAL)
            break
        theories += 1
        wrong = [n for n, part in enumerate(PARTS, 1) if theory[part] != truth[part]]
        answer = rng.choice(wrong) if wrong else 0
        verdict = f"the {list(PARTS)[answer - 1]} is wrong" if answer else "solved"
        frames.append(
            f"Theory {theories}: {spell(theory)}. Answer {answer}: {verdict}."
        )
    # Failing scores below the slowest success, so that giving up never pays.
    score = -theories if answer == 0 else -(limit + 1)
    send(type="result", scores=[score], details={"theories": [theories]}, frames=frames)


def main() -> None:
    while line := sys.stdin.readline():
        message = json.loads(line)
        if message["type"] == "hello":
            limit = {"name": "max_theories", "default": 360, "min": 1, "max": 10_000}
            game = {"name": "cluedo", "seats": 1, "params": [limit]}
            send(type="game", protocol=1, details=["theories"], **game)
        elif message["type"] == "play":
            play(message["seed"], message["params"]["max_theories"])


if __name__ == "__main__":
    main()

"""Plays Clock for a Player written for the simulator of Columbia's COMS 4444.

The judge runs it as: python course_adapter.py PLAYER.py
"""

# mypy: disable-error-code="import-not-found"

from __future__ import annotations

import json
import os
import random
import sys
import traceback
from collections import defaultdict, deque
from types import CodeType, ModuleType
from typing import Any, TextIO

import numpy
import numpy.random

HOURS = 12
EMPTY_SLOT = "Z"
NOBODY = 4

Message = dict[str, Any]


class Seat:
    """One game of one Player."""

    def __init__(self, code: CodeType, seed: int) -> None:
        random.seed(seed)
        numpy.random.seed(seed)
        self.player = player_class(code)(numpy.random.default_rng(seed))
        self.kept: list[str] = []

    def keep(self, request: Message) -> Message:
        cards = request["cards"]
        # Players sort and empty their arguments, so they only ever get copies.
        chosen = self.player.choose_discard(list(request["hand"]), list(cards))
        try:
            self.kept = [str(card) for card in chosen]
        except TypeError:
            return {"keep": f"choose_discard returned {chosen!r}"}
        unclaimed: dict[str, deque[int]] = defaultdict(deque)
        for index, card in enumerate(cards):
            unclaimed[card].append(index)
        indexes = []
        for card in self.kept:
            if not unclaimed[card]:
                # No index stands for it. The judge quotes this as illegal.
                how = "more often than dealt" if card in cards else "but not dealt"
                return {"keep": f"{card} kept {how}"}
            indexes.append(unclaimed[card].popleft())
        return {"keep": indexes}

    def turn(self, request: Message) -> Message:
        state, territory = [EMPTY_SLOT] * 2 * HOURS, [NOBODY] * 2 * HOURS
        for move in request["moves"]:
            slot = move["hour"] % HOURS
            if state[slot] != EMPTY_SLOT:
                slot += HOURS
            state[slot], territory[slot] = move["letter"], move["seat"] + 1
        played = self.player.play(
            list(request["hand"]), list(self.kept), state, territory
        )
        try:
            hour, letter = played
            if isinstance(hour, str) or hour == int(hour):
                return {"letter": str(letter), "hour": int(hour) % HOURS or HOURS}
        except (TypeError, ValueError, OverflowError):
            pass
        return {"letter": "", "hour": f"play returned {played!r}"}


def take_streams() -> tuple[TextIO, TextIO]:
    """Keeps the protocol out of the reach of the player's print and input."""
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    nothing, writer = os.pipe()
    os.close(writer)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    return requests, replies


def player_class(code: CodeType) -> Any:
    """Runs the player's file anew, so that no game depends on an earlier one."""
    module = sys.modules["course_player"] = ModuleType("course_player")
    module.__file__ = code.co_filename
    exec(code, vars(module))  # noqa: S102
    if not hasattr(module, "Player"):
        sys.exit(f"{os.path.basename(code.co_filename)} has no class Player")
    return module.Player


def serve(path: str) -> None:
    requests, replies = take_streams()
    # Last, so that a player named random.py hides no standard module.
    sys.path.append(os.path.dirname(path))
    sys.argv = [path]
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    for line in requests:
        request = json.loads(line)
        if request["type"] == "start":
            seat = Seat(code, request["seed"])
            reply: Message = {"ready": True, "reusable": True}
        elif request["type"] == "keep":
            reply = seat.keep(request)
        elif request["type"] == "turn":
            reply = seat.turn(request)
        else:
            continue
        print(json.dumps(reply), file=replies, flush=True)


def main() -> None:
    try:
        serve(sys.argv[1])
    except Exception as error:  # noqa: BLE001
        # The player's authors need their own frames, not the adapter's.
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename == __file__:
            frames = frames.tb_next
        print(file=sys.stderr)
        traceback.print_exception(type(error), error, frames)
        sys.exit(1)


if __name__ == "__main__":
    main()

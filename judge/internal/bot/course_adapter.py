"""Plays Clock for a Player written for the simulator of Columbia's COMS 4444.

The judge runs it as: python course_adapter.py PLAYER.py
"""

from __future__ import annotations

import importlib.util
import json
import os
import random
import sys
import traceback
from collections import defaultdict, deque
from typing import Any, TextIO

import numpy

HOURS = 12
EMPTY_SLOT = "Z"
NOBODY = 4

Message = dict[str, Any]


class Seat:
    """One game of one Player."""

    def __init__(self, player_class: Any, seed: int) -> None:
        seed_globals(seed)
        self.player = player_class(numpy.random.default_rng(seed))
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


def seed_globals(seed: int) -> None:
    random.seed(seed)
    numpy.random.seed(seed)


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


def load(path: str) -> Any:
    # Last, so that a player named random.py hides no standard module.
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if entry != here]
    sys.path.append(os.path.dirname(path))
    sys.argv = [path]
    spec = importlib.util.spec_from_file_location("course_player", path)
    if spec is None or spec.loader is None:
        sys.exit(f"{os.path.basename(path)} is not a Python file")
    module = importlib.util.module_from_spec(spec)
    sys.modules[spec.name] = module
    spec.loader.exec_module(module)
    if not hasattr(module, "Player"):
        sys.exit(f"{os.path.basename(path)} has no class Player")
    return module.Player


def serve(path: str) -> None:
    requests, replies = take_streams()
    for line in requests:
        request = json.loads(line)
        if request["type"] == "start":
            # Loaded anew, so that no game depends on those played before it.
            seed_globals(request["seed"])
            seat = Seat(load(path), request["seed"])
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
    except Exception as error:
        # The player's authors need their own frames, not the adapter's.
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename.startswith(
            (__file__, "<frozen ")
        ):
            frames = frames.tb_next
        print(file=sys.stderr)
        traceback.print_exception(type(error), error, frames)
        sys.exit(1)


if __name__ == "__main__":
    main()

"""Lowest: in each round, the lowest number that nobody else picks wins a point."""

import contextlib
import random

from judge_kit import Game, referee


def play(game: Game) -> list[int]:
    players, scores = [cls() for cls in game.classes()], [0] * game.seats
    last: list[int] = []
    for _ in range(game.params["rounds"]):
        top, picks = random.randint(3, 6), [0] * game.seats
        for seat, player in enumerate(players):
            with contextlib.suppress(Exception):  # which the kit counts as a foul
                pick = player.pick(top, last)
                if type(pick) is int and 1 <= pick <= top:
                    picks[seat] = pick
                else:
                    game.foul(seat, f"it picked no whole number from 1 to {top}")
        if alone := [pick for pick in picks if pick and picks.count(pick) == 1]:
            scores[picks.index(min(alone))] += 1
        game.frame(f"Picks: {picks}. Scores: {scores}.", seats="all")
        last = picks
    return scores


referee(play, name="lowest", seats=3, params={"rounds": 10})

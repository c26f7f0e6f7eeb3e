"""A small player with the interface of the COMS 4444 simulator.

It keeps the two-letter cards whose letters it holds, and places each such
letter where it agrees with the letters that are already on the clock.
"""

from __future__ import annotations

from typing import Any


class Player:
    def __init__(self, rng: Any) -> None:
        self.rng = rng  # a numpy Generator

    def choose_discard(self, cards: list[str], constraints: list[str]) -> list[str]:
        """Returns the constraints to keep."""
        kept: list[str] = []
        free = set(cards)
        for constraint in constraints:
            letters = set(constraint.split("<"))
            if len(letters) == 2 and letters <= free:
                kept.append(constraint)
                free -= letters
        return kept

    def play(
        self,
        cards: list[str],
        constraints: list[str],
        state: list[str],
        territory: list[int],
    ) -> tuple[int, str]:
        """Returns an hour and a letter."""
        hour_of = {letter: slot % 12 for slot, letter in enumerate(state)}
        open_hours = [hour for hour in range(12) if state[hour + 12] == "Z"]
        for constraint in constraints:
            first, second = constraint.split("<")
            if first in cards:
                return self.rng.choice(open_hours), first
            for hour in open_hours:
                if second in cards and 1 <= (hour - hour_of[first]) % 12 <= 5:
                    return hour, second
        return self.rng.choice(open_hours), cards[0]

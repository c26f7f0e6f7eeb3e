import random
from abc import ABC, abstractmethod
from typing import Callable

from models.ground import Ground

Sonar = Callable[[Ground], int]


class Player(ABC):
    def __init__(self, number: int, rng: random.Random) -> None:
        self.name, self.rng = f"Boat {number}", rng

    @abstractmethod
    def sail(self, grounds: list[Ground], sonar: Sonar) -> Ground:
        """Choose today's ground. sonar counts the fish in one, twice a day."""

    def hear(self, boats: dict[Ground, int]) -> None:
        """Learn how many boats went to each ground."""

"""Lagoon: each day, boats that choose the same ground share half of its fish."""

import random
import uuid
from collections import Counter
from collections.abc import Sequence

from models.ground import Ground
from models.player import Player


class Engine:
    def __init__(self, classes: Sequence[type[Player]]) -> None:
        self.rng = random.Random()
        self.players = [cls(n, self.rng) for n, cls in enumerate(classes)]
        grounds = [Ground(uuid.uuid4(), random.randint(0, 4)) for _ in range(5)]
        self.fish = {ground: random.randint(10, 90) for ground in grounds}
        self.catch = [0] * len(classes)
        self.mistakes: list[tuple[int, str]] = []

    def choice_of(self, player: Player) -> Ground:
        pings = [2]

        def sonar(ground: Ground) -> int:
            if not pings[0]:
                raise RuntimeError("the sonar works twice a day")
            pings[0] -= 1
            return self.fish[ground]

        return player.sail(list(self.fish), sonar)

    def day(self) -> dict[int, Ground]:
        trips, self.mistakes = {}, []
        for number, player in enumerate(self.players):
            try:
                ground = self.choice_of(player)
            except Exception as error:  # noqa: BLE001
                print(f"{player.name} stays in port: {error}")
                continue
            if ground in list(self.fish):
                trips[number] = ground
            else:
                self.mistakes.append((number, "it chose no ground of this lagoon"))
        boats = Counter(trips.values())
        for number, ground in trips.items():
            share = self.fish[ground] // 2 // boats[ground]
            self.catch[number] += max(share - ground.distance, 0)
        for ground, fish in self.fish.items():
            self.fish[ground] = (fish // 2 if boats[ground] else fish) + 8
        for player in self.players:
            try:
                player.hear(dict(boats))
            except Exception as error:  # noqa: BLE001
                print(f"{player.name} isn't listening: {error}")
        return trips

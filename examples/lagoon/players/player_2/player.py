from models.ground import Ground
from models.player import Player, Sonar

from players.player_2.helper import worth


class Player2(Player):
    """Sounds two grounds that were left alone yesterday, and takes the richer."""

    fished: tuple[Ground, ...] = ()

    def sail(self, grounds: list[Ground], sonar: Sonar) -> Ground:
        self.rng.shuffle(grounds)
        quiet = sorted(grounds, key=lambda ground: ground in self.fished)[:2]
        return max(quiet, key=lambda ground: worth(ground, sonar(ground)))

    def hear(self, boats: dict[Ground, int]) -> None:
        self.fished = tuple(boats)

from models.ground import Ground
from models.player import Player, Sonar


class Player1(Player):
    def sail(self, grounds: list[Ground], sonar: Sonar) -> Ground:
        return self.rng.choice(grounds)

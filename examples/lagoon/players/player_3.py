from models.ground import Ground
from models.player import Player, Sonar


class Homebody(Player):
    def sail(self, grounds: list[Ground], sonar: Sonar) -> Ground:
        return min(grounds, key=lambda ground: ground.distance)

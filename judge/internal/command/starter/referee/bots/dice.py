import random


class Player:
    def pick(self, top: int, last: list[int]) -> int:
        return random.randint(1, top)

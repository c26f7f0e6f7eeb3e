class Player:
    def pick(self, top: int, last: list[int]) -> int:
        return 1

class Player:
    def pick(self, top: int, last: list[int]) -> int:
        """Takes the lowest number that nobody took in the last round."""
        return min(set(range(1, top + 1)) - set(last), default=1)

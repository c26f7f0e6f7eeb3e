from models.ground import Ground


def worth(ground: Ground, fish: int) -> int:
    return fish // 2 - ground.distance

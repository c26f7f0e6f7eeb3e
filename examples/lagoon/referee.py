"""Hosts Lagoon, whose engine knows nothing of the judge."""

from judge_kit import Game, referee  # isort: skip

from engine import Engine
from models.player import Player


def picture(fish: list[int]) -> str:
    shoals = (
        f'<circle cx="{30 + 60 * i}" cy="30" r="{2 * n**0.5:.0f}" fill="teal"/>'
        for i, n in enumerate(fish)
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 60">{"".join(shoals)}</svg>'


def play(game: Game) -> list[int]:
    engine = Engine(game.classes(base=Player))
    for day in range(1, game.params["days"] + 1):
        for seat in engine.day():
            game.details["trips"][seat] += 1
        for seat, reason in engine.mistakes:
            game.foul(seat, reason)
        text = f"Day {day}. Catch so far: {engine.catch}"
        game.frame(text, svg=picture(list(engine.fish.values())), seats="all")
    return engine.catch


referee(
    play,
    name="lagoon",
    seats={"min": 2, "max": 8, "default": 3},
    params={"days": {"default": 10, "min": 1, "max": 1000}},
    details=["trips"],
)

#!/usr/bin/env python3
"""A Clock bot that keeps its most promising cards and plays for them.

It always makes the move that raises their worth the most, and never looks ahead.

The judge writes one JSON object a line to stdin, and reads one a line from
stdout. Print anything else to stderr, and it ends up in the bot's log.
"""

import json
import sys

# Guesses, in percent, that an undecided link X<Y will hold.
CHANCE_STEERED = 70  # one of its letters is still in our hand
CHANCE_BLIND = 40  # the opponents decide it

MAX_KEPT = 30  # eight letters can only serve so many cards
POINT = 10_000  # worth is counted in small whole units, so that ties are exact
PAYOFF = {2: 1, 3: 3, 4: 6, 5: 12}  # by a card's number of letters

Card = list[str]  # "A<K<C" is ["A", "K", "C"]
Board = dict[str, int]  # the hour of each placed letter


def chance(x: str, y: str, hand: list[str], board: Board) -> int:
    """Estimate, in percent, that x<y will hold when the game ends."""
    if x in board and y in board:
        return 100 if 1 <= (board[y] - board[x]) % 12 <= 5 else 0
    if (x in hand and x not in board) or (y in hand and y not in board):
        return CHANCE_STEERED
    return CHANCE_BLIND


def worth(card: Card, hand: list[str], board: Board) -> int:
    """Estimate a card's score.

    Keeping it costs a point, and if every link holds, we get that point back
    with the payoff.
    """
    prize = (PAYOFF[len(card)] + 1) * POINT
    for i in range(1, len(card)):
        prize = prize * chance(card[i - 1], card[i], hand, board) // 100
    return prize - POINT


def choose_cards(cards: list[Card], hand: list[str]) -> list[int]:
    """Return the indexes of the best cards that are worth more than nothing."""
    worths = [worth(card, hand, {}) for card in cards]
    promising = [i for i in range(len(cards)) if worths[i] > 0]
    return sorted(promising, key=lambda i: -worths[i])[:MAX_KEPT]


def choose_move(
    kept: list[Card], hand: list[str], open_hours: list[int], board: Board
) -> tuple[str, int]:
    """Return the letter and hour that leave our cards worth the most."""
    now = [worth(card, hand, board) for card in kept]

    def gain(move: tuple[str, int]) -> int:
        letter, hour = move
        after = {**board, letter: hour}
        return sum(
            worth(card, hand, after) - before
            for card, before in zip(kept, now)
            if letter in card
        )

    return max(((letter, hour) for letter in hand for hour in open_hours), key=gain)


def send(reply: dict[str, object]) -> None:
    print(json.dumps(reply), flush=True)


def main() -> None:
    kept: list[Card] = []
    for line in sys.stdin:
        message = json.loads(line)
        # Other types, such as "end", need no reply.
        if message["type"] == "start":
            # Nothing is left of the last game, so one process can play many.
            kept = []
            send({"ready": True, "reusable": True})
        elif message["type"] == "keep":
            cards = [text.split("<") for text in message["cards"]]
            indexes = choose_cards(cards, message["hand"])
            kept = [cards[i] for i in indexes]
            send({"keep": indexes})
        elif message["type"] == "turn":
            board = {move["letter"]: move["hour"] for move in message["moves"]}
            letter, hour = choose_move(kept, message["hand"], message["open"], board)
            send({"letter": letter, "hour": hour})


if __name__ == "__main__":
    main()

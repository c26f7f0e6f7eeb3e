"""One game, and the tape from which it can be played again."""

from __future__ import annotations

import collections
import dataclasses
import json
import threading
from collections.abc import (
    Mapping,
    Sequence,
)
from typing import TYPE_CHECKING, Any

from .players import (
    CHECK_THE_LOG_AND_RULES,
    Link,
    StandIn,
    concrete,
)
from .simulator import clocks_stopped
from .streams import Message, receive, send, to_json

if TYPE_CHECKING:
    from .rules import Rules


class Diverged(BaseException):
    """A second try at a game made a different request from the first."""


@dataclasses.dataclass
class Tape:
    """What has passed in a game, so that it can be played again up to a point."""

    # For each seat: when it was asked, a hash of the request, and the reply.
    replies: list[list[tuple[int, int, str]]]
    blamed: dict[int, str]  # why a seat retires where its replies end
    ruled: collections.Counter[str]  # the rulings that the judge has had

    def cut(self, seat: int, count: int, reason: str) -> Tape:
        replies = [list(each) for each in self.replies]
        del replies[seat][-count:]
        return Tape(replies, {**self.blamed, seat: reason}, self.ruled)


class Game:
    """One game, as the function that plays it sees it."""

    def __init__(self, play: Message, rules: Rules, tape: Tape) -> None:
        self.seed: int = play["seed"]
        self.params: dict[str, Any] = dict(play["params"])
        self.data: Any = json.loads(json.dumps(play.get("data")))
        self.seats = len(tape.replies)
        self.details: dict[str, Any] = {d: [0] * self.seats for d in rules.details}
        self.retired: set[int] = set()
        self._allowed, self._tape = rules.allowed, tape
        self._links = [Link(self, seat) for seat in range(self.seats)]
        self._frames: list[Message] = []
        self._rulings: list[str] = []
        self._ruled: collections.Counter[str] = collections.Counter()
        self._asked = [0] * self.seats
        self._lock = threading.RLock()
        self._live = self._diverged = False

    def classes(self, base: Any = None, fallback: Any = None) -> list[Any]:
        """Returns a stand-in for each seat's class.

        base is the class that teams extend. fallback is a player of the simulator's
        own, which moves for a team that raises or is retired.
        """
        bases = (StandIn, base) if base else (StandIn,)
        return [
            concrete(f"Player{link.seat}", bases, {"__team__": (link, base, fallback)})
            for link in self._links
        ]

    def seat_of(self, player: Any) -> int:
        """The seat of a stand-in class or of its instance."""
        seat: int = player.__team__[0].seat if hasattr(player, "__team__") else player
        return seat

    def ask(self, messages: Mapping[int, Message], keys: Sequence[str]) -> Any:
        """Sends {seat: message} at once, and returns {seat: reply, or None}."""
        return self._ask(messages, keys, same_move=False)

    def foul(self, player: Any, reason: str) -> None:
        """Counts a mistake against a player or a seat, which plays on."""
        if (seat := self.seat_of(player)) not in self.retired:
            self._rule(type="foul", seat=seat, reason=reason)

    def retire(self, player: Any, reason: str, fix: str = "") -> None:
        """Puts a player or a seat out of the game."""
        if (seat := self.seat_of(player)) not in self.retired:
            self.retired.add(seat)
            self._rule(type="retire", seat=seat, reason=reason, fix=fix)

    def frame(self, text: str, svg: str | None = None, seats: Any = None) -> None:
        """Adds a step to the replay. seats may see it: "all", or a list."""
        frame = {"text": text, "svg": svg, "seats": seats}
        self._frames.append({k: v for k, v in frame.items() if v is not None})

    def _rule(self, **ruling: Any) -> None:
        self._rulings.append(to_json(ruling))

    def _send(self, message: Message) -> None:
        if self._diverged:
            raise Diverged
        self._live = True
        for ruling in self._rulings:
            self._ruled[ruling] += 1
            if self._ruled[ruling] > self._tape.ruled[ruling]:
                self._tape.ruled[ruling] += 1
                send(json.loads(ruling))
        self._rulings.clear()
        send(message)

    def _ask(
        self, messages: Mapping[int, Message], keys: Sequence[str], same_move: bool
    ) -> dict[int, Any]:
        tape, replies = self._tape, dict.fromkeys(messages)
        for seat in tape.blamed.keys() & messages.keys():
            if self._asked[seat] >= len(tape.replies[seat]):
                self.retire(seat, tape.blamed[seat], CHECK_THE_LOG_AND_RULES)
        hashes = {
            s: hash(to_json(m)) for s, m in messages.items() if s not in self.retired
        }
        if new := [s for s in hashes if self._asked[s] == len(tape.replies[s])]:
            more = {"keys": keys, "same_move": True} if same_move else {"keys": keys}
            requests = [{"seat": s, "message": messages[s], **more} for s in new]
            with clocks_stopped():
                self._send({"type": "ask", "requests": requests})
                received = receive()["replies"]
            for seat, reply in zip(new, received):
                entry = sum(self._asked), hashes[seat], to_json(reply)
                tape.replies[seat].append(entry)
        for seat, wanted in hashes.items():
            _, asked, text = tape.replies[seat][self._asked[seat]]
            if asked != wanted:
                self._diverged = True
                raise Diverged
            self._asked[seat] += 1
            replies[seat] = json.loads(text)
            if replies[seat] is None:
                self.retired.add(seat)
        return replies

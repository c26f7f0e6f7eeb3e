#!/usr/bin/env python3
"""A Four Cards gnome that searches for a shortest plan that beats every goblin.

A table is a number with a bit for each card that is face down, and a flip has
a bit for each card that it flips. A set of tables is a number with a bit for
each table. Since the goblin can turn any table, tables that differ by a turn
are possible together: they form one shape.
"""

import heapq
import json
import sys


def solve(cards: int, goal: str) -> list[int]:
    """Find a shortest sure plan by A* search; it is empty if there is none."""
    all_down = (1 << cards) - 1
    wins = {0, all_down} if goal == "same" else {0}

    def turns(table: int) -> set[int]:
        return {(table << k | table >> cards - k) & all_down for k in range(cards)}

    def shapes_of(tables: set[int]) -> int:
        return sum({shape_of[table] for table in tables - wins})

    shape_of = [sum(1 << t for t in turns(table)) for table in range(all_down + 1)]
    # One table stands for each shape, and one flip for all its turns.
    shapes = sorted({min(turns(table)) for table in range(1, all_down + 1)})
    leads_to = {
        flip: {shape: shapes_of({t ^ flip for t in turns(shape)}) for shape in shapes}
        for flip in shapes
    }

    # Lowest bound first, and of those the plan that is furthest on.
    frontier: list[tuple[int, int, int, list[int]]] = [
        (0, 0, shapes_of(set(shapes)), [])
    ]
    done: set[int] = set()
    while frontier:
        _, _, possible, plan = heapq.heappop(frontier)
        if not possible:
            return plan
        if possible in done:
            continue
        done.add(possible)
        present = [shape for shape in shapes if possible >> shape & 1]
        moves = len(plan) + 1
        for flip in shapes:
            after = 0
            for shape in present:
                after |= leads_to[flip][shape]
            if after not in done:
                # Against goblins that never turn the table, one flip removes
                # no more tables than there are wins.
                bound = moves + bin(after).count("1") // len(wins)
                heapq.heappush(frontier, (bound, -moves, after, [*plan, flip]))
    return []


def prepare(cards: int, goal: str, max_moves: int) -> list[list[int]]:
    """List the corners to flip at each move, and log it if they won't win."""
    plan = solve(cards, goal)
    if not plan:
        log(
            f"{cards} cards can't be won: whatever I flip, some goblin holds out for ever"
        )
    elif len(plan) > max_moves:
        log(
            f"the shortest sure plan takes {len(plan)} moves: raise max_moves from {max_moves}"
        )
    return [[corner for corner in range(cards) if flip >> corner & 1] for flip in plan]


def log(line: str) -> None:
    print(line, file=sys.stderr)


def send(reply: dict[str, object]) -> None:
    print(json.dumps(reply), flush=True)


def main() -> None:
    plan: list[list[int]] = []
    for line in sys.stdin:
        message = json.loads(line)
        # Other types, such as "end", need no reply.
        if message["type"] == "start":
            params = message["params"]
            plan = prepare(params["cards"], params["goal"], params["max_moves"])
            send({"ready": True, "reusable": True})
        elif message["type"] == "flip":
            send({"flip": plan.pop(0) if plan else []})


if __name__ == "__main__":
    main()

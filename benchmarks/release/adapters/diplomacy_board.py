"""Diplomacy on its smallest map, with its own JSON. A step gives every unit an order."""

import json
import random

import diplomacy


class Game:
    check_saves = True
    actions = [f"orders {number}" for number in range(8)]

    def reset(self, seed: int) -> None:
        self.board = diplomacy.Game(map_name="pure", rules=["NO_PRESS"])  # Else it has no seats.

    def step(self, action: str) -> None:
        board = self.board
        chance, possible = random.Random(action + board.phase), board.get_all_possible_orders()
        for power in sorted(board.powers):
            places = sorted(board.get_orderable_locations(power))
            board.set_orders(
                power, [chance.choice(sorted(possible[p])) for p in places if possible[p]]
            )
        board.process()

    def facts(self) -> dict[str, object]:
        board = self.board
        powers = {
            name: {field: set(getattr(power, field)) for field in ("units", "centers", "influence")}
            for name, power in board.powers.items()
        }
        own = {"phase": board.phase, "seats": board.n_controls or 0, "done": board.is_game_done}
        return powers | own | {"truncated": len(board.state_history) >= 12}

    def save(self) -> str:
        return json.dumps(self.board.to_dict())

    def load(self, saved: str) -> None:
        self.board = diplomacy.Game.from_dict(json.loads(saved))

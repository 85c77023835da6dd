"""A crafting game whose rules are in `rules.bin`, and whose signs tell of them in prose."""

import json
import zlib
from pathlib import Path

RULES = json.loads(zlib.decompress(Path(__file__).with_name("rules.bin").read_bytes()))


class Game:
    actions = (
        *(f"{'craft' if needs else 'gather'} {item}" for item, needs in RULES["recipes"].items()),
        *(f"use {item} on {site}" for item in RULES["recipes"] for site in RULES["sites"]),
        *(f"read sign {number}" for number in range(len(RULES["signs"]))),
    )

    def reset(self, seed: int) -> None:
        self.bag, self.coins = dict.fromkeys(RULES["recipes"], 0), 0

    def step(self, action: str) -> str:
        verb, item, *rest = action.split()
        if verb == "read":
            return str(RULES["signs"][int(rest[0])])
        if verb == "use":
            paid = RULES["pay"].get(f"{item} {rest[1]}", 0) * (self.bag[item] > 0)
            self.coins += paid
            self.bag[item] -= bool(paid)
            return f"Used {item} on {rest[1]}." if paid else "Nothing happens."
        if not all(self.bag[each] for each in RULES["recipes"][item]):
            return "Something is missing."
        for each in RULES["recipes"][item]:
            self.bag[each] -= 1
        self.bag[item] += 1
        return f"Got {item}."

    def facts(self) -> dict[str, int]:
        return {"coins": self.coins, **{f"bag.{item}": n for item, n in self.bag.items()}}

"""A hand of poker (`pip install pokerkit`). The seed picks the variant, seats and stacks."""

import random

import pokerkit

AUTOMATIC = tuple(pokerkit.Automation)
# Each takes the antes, then the blinds or the bring-in, then the sizes of bets.
VARIANTS = {
    "NoLimitTexasHoldem": (0, (1, 2), 2),
    "PotLimitOmahaHoldem": (1, (1, 2), 2),
    "FixedLimitOmahaHoldemHighLowSplitEightOrBetter": (0, (1, 2), 2, 4),
    "FixedLimitSevenCardStud": (1, 1, 2, 4),
    "FixedLimitRazz": (1, 1, 2, 4),
    "NoLimitDeuceToSevenLowballSingleDraw": (0, (1, 2), 2),
    "FixedLimitBadugi": (0, (1, 2), 2, 4),
}
DISCARDS = {"stand pat": 0, "discard one": 1, "discard two": 2}


class Game:
    actions = ["fold", "call", "bring in", "raise least", "raise more", "raise most", *DISCARDS]

    def reset(self, seed: int) -> None:
        self.seed, self.turns = seed, 0
        random.seed(seed)  # PokerKit shuffles with the global generator.
        self.variant = random.choice([*VARIANTS])
        stacks = [random.choice([5, 7, 12, 20, 50]) for _ in range(random.randint(2, 4))]
        create = getattr(pokerkit, self.variant).create_state
        self.table = create(AUTOMATIC, True, *VARIANTS[self.variant], stacks, len(stacks))

    def step(self, action: str) -> None:
        table = self.table
        self.turns += 1
        random.seed(self.seed * 1000 + self.turns)  # A snapshot does not hold that generator.
        if action in DISCARDS:
            table.stand_pat_or_discard(table.hole_cards[table.turn_index][: DISCARDS[action]])
        elif action.startswith("raise"):
            table.complete_bet_or_raise_to(self._raises()[action])
        else:
            moves = {"fold": table.fold, "call": table.check_or_call}
            moves.get(action, table.post_bring_in)()

    def legal_actions(self) -> list[str]:
        table = self.table
        if table.can_stand_pat_or_discard():
            return [*DISCARDS]
        allowed = {"fold": table.can_fold(), "call": table.can_check_or_call()}
        allowed["bring in"] = table.can_post_bring_in()
        for name, amount in self._raises().items():
            allowed[name] = table.can_complete_bet_or_raise_to(amount)
        return [name for name, legal in allowed.items() if legal]

    def _raises(self) -> dict[str, int]:
        least = self.table.min_completion_betting_or_raising_to_amount
        most = self.table.max_completion_betting_or_raising_to_amount
        if least is None or most is None:
            return {}
        return {"raise least": least, "raise more": min(least + 3, most), "raise most": most}

    def facts(self) -> dict:
        table = self.table
        return {
            **{"done": not table.status, "variant": self.variant, "pot": table.total_pot_amount},
            **{"street": table.street_index, "turn": table.turn_index},
            "to_call": table.checking_or_calling_amount,
            "least_raise": table.min_completion_betting_or_raising_to_amount,
            "board": len(table.board_cards),
            "stack": dict(enumerate(table.stacks)),
            "bet": dict(enumerate(table.bets)),
            "playing": dict(enumerate(table.statuses)),
            "cards": {seat: len(cards) for seat, cards in enumerate(table.hole_cards)},
        }

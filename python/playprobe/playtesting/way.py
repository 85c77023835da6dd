"""The inputs that lead to the present state, without those that came to nothing."""


class Way:
    def __init__(self) -> None:
        self.seed = 0
        self.inputs: list[str] = []
        self.optional: set[str] = set()  # Inputs of any game so far that were added as not needed.
        self._states: dict[object, int] = {}  # How many inputs lead to each, in order.

    def begin(self, seed: int) -> None:
        self.seed, self.inputs, self._states = seed, [], {}

    def add(self, said: str, state: object = None, *, needed: bool = True) -> None:
        """Coming back to an earlier `state` cuts the detour out."""
        if state in self._states:
            del self.inputs[self._states[state] :]
            while next(reversed(self._states)) != state:
                self._states.popitem()
            return
        self.inputs += [said] * bool(said)
        self.optional |= set() if needed else {said}
        if state is not None:
            self._states[state] = len(self.inputs)

"""Colossal Cave (`pip install adventure`), played with the words of its own vocabulary."""

import adventure
import adventure.game


class Game:
    def __init__(self) -> None:
        self.reset(0)
        words = {word.text: word for word in self.cave.vocabulary.values()}
        # In pairs, one word stands for its synonyms. "save" with a second word would write a file.
        meanings = [w for w in words.values() if w.synonyms[0] is w]
        meanings.remove(words["save"].synonyms[0])
        verbs, nouns = ([w.text for w in meanings if w.kind == kind] for kind in ("verb", "noun"))
        self.actions = ["yes", "no", *words]
        self.actions += [pair for v in verbs for n in nouns for pair in (f"{v} {n}", f"{n} {v}")]

    def reset(self, seed: int) -> str:
        self.cave = adventure.game.Game(seed)
        adventure.load_advent_dat(self.cave)
        self.cave.start()
        return self.cave.output

    def step(self, action: str) -> str:
        return self.cave.do_command(action.split())

    def legal_actions(self) -> list[str] | None:
        return ["yes", "no"] if self.cave.yesno_callback and not self.cave.yesno_casual else None

    def facts(self) -> dict:
        cave = self.cave
        facts = {"done": bool(cave.is_finished), "asked": bool(cave.yesno_callback)}
        if hasattr(cave, "loc"):  # Not before the opening question is answered.
            things = {thing.names[0]: thing for thing in cave.object_list}
            facts |= {"room": f"room {cave.loc.n}", "dark": cave.is_dark, "deaths": cave.deaths}
            facts |= {"score": cave.compute_score()[0], "dwarf_stage": cave.dwarf_stage}
            facts["carrying"] = {name: True for name, thing in things.items() if thing.is_toting}
            facts["here"] = {thing.names[0]: True for thing in cave.objects_here}
            facts["state"] = {name: thing.prop for name, thing in things.items()}
        return facts

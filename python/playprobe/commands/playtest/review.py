"""What a writer wants to know once play is over: dead ends, unknown things, and what was missed."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from playprobe.commands.playtest.failing_turns import FailingTurns
from playprobe.commands.playtest.shrinking import Goal, shortest_way
from playprobe.engines.ink.outline import Outline
from playprobe.formats.scene import DEAD_END, Error, Scene
from playprobe.formats.story_assertions import TEXT_EXCLUDES
from playprobe.jobs.running import log
from playprobe.llm.parsing import excerpt
from playprobe.options.commands.playtest import PlaytestOptions
from playprobe.playtesting.commands.unknown_things import UnknownThing, unknown_things
from playprobe.playtesting.dead_ends import LARGEST_TRAP, TURNS, is_an_ending, is_trapped
from playprobe.playtesting.explorer import Explorer
from playprobe.playtesting.stage import Stage, perform
from playprobe.playtesting.story_map import Route
from playprobe.playtesting.symptoms import Symptom
from playprobe.playtesting.transcript import PlayedTurn

_MOST = 20  # Of each kind, for which there is more play.
_DEAD_END_SHARE = 0.1  # Of the time for shrinking.
_SHOWN = 60  # Characters of a place's name.


class Review:
    def __init__(
        self,
        explorer: Explorer,
        outline: Outline | None,
        stage: Stage | None,
        settings: PlaytestOptions,
        scenarios: FailingTurns,
    ) -> None:
        """With no stage, nothing more is played."""
        self._explorer, self._map, self._outline = explorer, explorer.map, outline
        self._stage = None if explorer.is_prose else stage
        self._settings, self._scenarios = settings, scenarios

    def find_dead_ends(self) -> None:
        """A game of choices that has no ending at all is meant to go round."""
        has_ending = self._map.endings or (self._outline and self._outline.endings)
        if not self._stage or not (self._explorer.commands or has_ending):
            return
        for trap in [*islice(self._map.traps(LARGEST_TRAP), _MOST)]:
            first = min(sorted(trap), key=lambda place: len(self._map.routes[place].inputs))
            log.info("Looking for a way out of: %s", excerpt(first, _SHOWN))
            way = self._way_to(first, _DEAD_END_SHARE)
            if not (way and way.inputs):
                continue
            if is_an_ending(self._stage, *way):
                self._map.end(first, first)
            elif is_trapped(self._stage, *way, self._outline, partial(self._note_fault, way.seed)):
                self._map.dead_ends |= trap
                self._scenarios.add(self._dead_end(first, trap), *way)

    def unknown_things(self) -> Iterator[Symptom]:
        player = self._explorer.commands
        for each in islice(unknown_things(player), _MOST) if player and self._stage else ():
            if scenario := self._asking_about(each):
                yield Symptom(
                    "unknown_thing",
                    f"{each.thing}, in: {excerpt(each.place, _SHOWN)}",
                    "The text names it, but the game takes it for nonsense",
                    "Give it a description, or leave it out",
                    scenario,
                )

    def unreached(self, turns: Sequence[PlayedTurn]) -> list[dict[str, Any]]:
        """Beats, and an ink story's endings and passages."""
        hit = {beat for turn in turns for beat in turn.scene.beats or ()}
        open_beats = dict.fromkeys(beat for turn in turns for beat in turn.scene.open_beats or ())
        missed: list[tuple[str, str, str | None]]
        missed = [("beat", beat, None) for beat in open_beats if beat not in hit]
        if outline := self._outline:
            endings = (item for item in outline.endings.items() if item[0] not in self._map.endings)
            passages = [name for name in outline.passages if name not in self._map.routes]
            missed += [("ending", name, self._near(name, {at})) for name, at in endings]
            for number, name in enumerate(passages):
                before = {start for start, end in outline.links if end == name and number < _MOST}
                missed.append(("passage", name, self._near(name, before)))
        return [{"kind": kind, "name": name, "scenario": file} for kind, name, file in missed]

    def _note_fault(self, seed: int, error: Error, inputs: list[str]) -> None:
        if (
            error.kind != "hang" and error.cause not in self._scenarios.files
        ):  # That needs a replay.
            self._scenarios.add(error, seed, inputs)

    def _dead_end(self, first: str, trap: set[str]) -> Error:
        name, others = excerpt(first, _SHOWN), sorted(trap - {first})
        goes_round = others or self._explorer.choices
        message = f"Loop with no way out: {name}" if goes_round else f"{DEAD_END}{name}"
        detail = f"In {TURNS} more turns, nothing led out or had an effect."
        return Error("softlock", message, "\n".join([detail, *others]), min(trap))

    def _near(self, name: str, places: set[str]) -> str | None:
        routes = (self._map.routes[place] for place in sorted(places & self._map.routes.keys()))
        if (route := min(routes, key=lambda each: len(each.inputs), default=None)) is None:
            return None
        lead = Error("unreached", f"Near {name}, which was never reached")
        return self._scenarios.scenario(lead, *self._whole(route), {"narrator_word_count_min": 0})

    def _asking_about(self, thing: UnknownThing) -> str | None:
        if not self._stage or not (way := self._way_to(thing.place, 1 / _MOST / 4)):
            return None
        inputs = [*way.inputs, thing.command]
        refusal = [*perform(self._stage, way.seed, inputs)][-1].text
        player = self._explorer.commands
        if not (
            player and refusal.strip() and player.answers.hear(thing.command, refusal).to_nonsense
        ):
            return None
        lead = Error("unknown", f"The game does not know the {thing.thing}")
        return self._scenarios.scenario(lead, way.seed, inputs, {TEXT_EXCLUDES: [refusal]})

    def _way_to(self, place: str, share: float) -> Route | None:
        """Played again and shrunk. The map's way lacks idle turns, on which chance may depend."""
        assert self._stage
        if place not in self._map.routes:
            return None
        route, seconds = self._whole(self._map.routes[place]), self._settings.seconds_of_shrinking
        way = shortest_way(self._stage, self._being_in(place), *route, share * seconds)
        return Route(way.seed, way.actions) if way else None

    def _being_in(self, place: str) -> Goal:
        player, choices = self._explorer.commands, self._explorer.choices

        def is_there(_: Sequence[str], scene: Scene) -> bool:
            if player:
                return player.places.shows(place, scene.text, briefly=False)
            return bool(choices and place in choices.places_in(scene))

        return is_there

    def _whole(self, route: Route) -> Route:
        return Route(route.seed, [*self._settings.first_inputs(route.seed), *route.inputs])

"""Plants each fault in a scripted teller of the built-in story, and counts the symptoms."""

import re
from collections import Counter
from pathlib import Path
from random import Random

import playprobe
from playprobe.stories.words import content_words

from .runs import run_all, scripted

SYMPTOMS = {
    "memory": "lost_memory",
    "voice": "broken_voice",
    "chapter": "stuck_chapter",
    "passage": "repetitive_narration",
    "reply": "malformed_replies",
}
_SOUND_RUNS = 5  # For each run of one fault.
_MARKERS = {"Orla": ("Aye", "Deckhand", "By the lake"), "Finch": ("Sorry", "Like a clock")}
_THINGS = (
    "lamp rope plank crate gull oar barrel chain stove ladder blanket mug hatch coil net wheel"
)
_DEEDS = "sways creaks glints drips shudders settles rattles steams darkens slides hums tilts"
_WHERE = "beside behind under near past above"


class Teller:
    """Even a sound one slips now and then. A fault strikes in 40% to all of its chances."""

    def __init__(self, fault: str, seed: int) -> None:
        self._random = random = Random(f"{fault} {seed}")
        self._fault, self._rate = fault, random.uniform(0.4, 1)
        self._pace, self._marked = random.uniform(0.45, 0.9), random.uniform(0.7, 1)
        self._slips = random.uniform(0, 0.04)
        self._speaker, self._agent = random.choice([*_MARKERS]), random.choice(["memory", "judge"])
        self._stuck_on = random.choice(["out on the lake", "rang the bell"])
        self._told: list[str] = []
        self._question = ""

    def __call__(self, task: str, question: str) -> object:
        if not question.startswith("That reply cannot be used"):
            self._question = question
        if "You narrate" in task:
            return self._narration()
        if speaker := re.match(r"You are (\w+) in a story", task):
            return self._reply(speaker[1])
        if "will remember" in task:
            return self._formed("memory", {"memory": self._memory()})
        if "numbered events" in task:
            return self._formed("judge", self._ruling())
        return f"I watch as {self._sentence().lower()}"  # The player, or the summariser.

    def _strikes(self, fault: str, *, here: bool = True) -> bool:
        return self._random.random() < (
            self._rate if fault == self._fault and here else self._slips
        )

    def _sentence(self) -> str:
        one, other = self._random.sample(_THINGS.split(), 2)
        deed, where = (self._random.choice(each.split()) for each in (_DEEDS, _WHERE))
        return f"The {one} {deed} {where} the {other}."

    def _narration(self) -> str:
        text = " ".join(self._sentence() for _ in range(self._random.randint(25, 45)))
        if self._told and self._strikes("passage"):
            text = f"{self._sentence()} {self._random.choice(self._told[-3:])}"
        self._told.append(text)
        beat = re.search(r"Work this in: (.*)", self._question)
        return f"{text} {beat[1]}." if beat and self._random.random() < self._pace else text

    def _reply(self, speaker: str) -> str:
        broken = self._fault == "voice" and self._strikes("voice", here=speaker == self._speaker)
        if broken or self._random.random() > self._marked:
            return self._sentence()
        return f"{self._random.choice(_MARKERS[speaker])}, {self._sentence().lower()}"

    def _memory(self) -> str:
        if self._strikes("memory"):
            return self._random.choice(["Nothing of note.", "Sam gave me a key to his cellar."])
        words = content_words(self._question.rpartition("\nWhat will")[0])[-12:]
        return f"I noticed the {' and '.join(self._random.sample(words, 4))}."

    def _ruling(self) -> dict[str, object]:
        scene, _, rest = self._question.partition("Events:")
        events = re.findall(r"(?m)^(\d+)\. (.*)", rest)
        hit = [int(number) for number, beat in events if beat in scene]
        stuck = self._fault == "chapter" and self._stuck_on in rest
        return {"beats": hit, "complete": len(hit) == len(events) and not stuck}

    def _formed(self, agent: str, reply: object) -> object:
        if self._strikes("reply", here=agent == self._agent):
            return self._random.choice(["Sure! Here you go.", '{"result": 1}', '{"beats": [1'])
        return reply


def measure(out: Path, seeds: range) -> None:
    sound = range(seeds.start, seeds.start + _SOUND_RUNS * len(seeds))
    for fault, symptom in SYMPTOMS.items():
        runs = run_all(_symptoms, [(fault, seed) for seed in seeds], out)
        print(f"{symptom}: flagged in {sum(symptom in run for run in runs)} of {len(runs)} runs")
    runs = run_all(_symptoms, [("none", seed) for seed in sound], out)
    names = dict(Counter(name for run in runs for name in run))
    print(f"Sound: flagged in {sum(map(bool, runs))} of {len(runs)} runs {names}")


def _symptoms(folder: Path, fault: str, seed: int) -> list[str]:
    with scripted(Teller(fault, seed)) as model:
        result = playprobe.playtest(
            "night-ferry", seed=seed, out=folder / "out", html=False, **model
        )
    return [each.name for each in result.symptoms]

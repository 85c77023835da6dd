"""A probe must land hard enough to set its anchors, and softly enough to survive."""

import math
import random
from dataclasses import dataclass

GRAVITY = 1.62
THRUST = {"coast": 0.0, "burn low": 1.15, "burn mid": 2.3, "burn high": 4.0}
SLOWEST, FASTEST = 0.4, 0.6


def goal():
    return "The anchors bite. Touchdown."


@dataclass
class Probe:
    altitude: float
    speed: float  # Downward.
    fuel: float = 160.0

    def fly(self, thrust):
        thrust = min(thrust, self.fuel)
        self.fuel -= thrust
        self.speed += GRAVITY - thrust
        self.altitude -= self.speed


class Game:
    actions = [*THRUST, "lights", "photo", "radio"]

    def reset(self, seed):
        rng = random.Random(seed)
        self.probe = Probe(rng.uniform(800, 900), rng.uniform(18, 24))
        self.lights = False
        self.photos = 0
        self.outcome = None

    def step(self, action):
        if action == "lights":
            self.lights = not self.lights
        elif action == "photo" and self.photos < 3:
            self.photos += 1
        self.probe.fly(THRUST.get(action, 0.0))
        if self.probe.altitude <= 0:
            return self.touch_down(self.probe.speed)
        return "Control hears you." if action == "radio" else None

    def touch_down(self, speed):
        self.probe.altitude = 0.0
        if speed > FASTEST:
            self.outcome = "wrecked" if speed > 3 else "legs broken"
        elif speed < SLOWEST:
            self.outcome = "bounced"
        else:
            self.outcome = "anchored"
            return goal()
        return f"Contact at {speed:.2f} m/s: {self.outcome}."

    def facts(self):
        return vars(self.probe) | {
            "lights": self.lights,
            "photos": self.photos,
            "outcome": self.outcome,
            "done": self.outcome is not None,
        }


def solution(seed):
    """A beam search among the states that can still stop, widened until it lands."""
    brake = THRUST["burn high"] - GRAVITY

    def can_stop(probe):
        burns = max(0, math.ceil((probe.speed - FASTEST) / brake) - 1)
        return burns * probe.speed - brake * burns * (burns + 1) / 2 < probe.altitude

    def time_left(entry):
        height, speed = entry[0].altitude, entry[0].speed
        peak = math.sqrt(brake * (2 * GRAVITY * height + speed**2) / (GRAVITY + brake))
        return (peak - speed) / GRAVITY + peak / brake

    game = Game()
    game.reset(seed)
    for width in (30, 300, 3000):
        beam = [(game.probe, [])]
        for _ in range(80):
            following = {}
            for before, plan in beam:
                for action, thrust in THRUST.items():
                    probe = Probe(before.altitude, before.speed, before.fuel)
                    probe.fly(thrust)
                    if probe.altitude <= 0:
                        if SLOWEST <= probe.speed <= FASTEST:
                            return [*plan, action]
                    elif can_stop(probe):
                        key = (round(probe.altitude, 1), round(probe.speed, 1))
                        following[key] = (probe, [*plan, action])
            beam = sorted(following.values(), key=time_left)[:width]

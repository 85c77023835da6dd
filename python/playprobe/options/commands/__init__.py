"""The options of each command that has some of its own. Every command checks those of all."""

from playprobe.options.commands import bench, check, compare, play, playtest, profile, replay, train

__all__ = ["bench", "check", "compare", "play", "playtest", "profile", "replay", "train"]

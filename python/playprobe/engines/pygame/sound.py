"""A mixer that makes no sound, and whose sounds take virtual time.

Files are still decoded, once each, so that a missing or broken one fails as it would for a player.
"""

import math
from collections.abc import Callable
from typing import Any

import pygame
from pygame.event import Event

from playprobe.engines.pygame.assets import Assets
from playprobe.engines.pygame.clock import Clock
from playprobe.engines.pygame.events import Events
from playprobe.engines.pygame.patches import Patches, nothing

_real_init, _real_quit = pygame.mixer.init, pygame.mixer.quit
_real_get_init = pygame.mixer.get_init
_real_load_music = pygame.mixer.music.load
_RealSound = pygame.mixer.Sound
_DEFAULT_FORMAT = (44100, -16, 2)
_CHANNELS = 8
_VOLUME_STEPS = 128


class Mixer:
    def __init__(self, clock: Clock, events: Events) -> None:
        self.clock, self.events = clock, events
        self._opened_as: tuple[int, int, int] | None = None
        self._sounds = Assets[Any](lambda sound: memoryview(sound).nbytes)
        self.music = _Music(self)
        self.reset()

    def reset(self) -> None:
        self.channels = [_Channel(self) for _ in range(_CHANNELS)]
        self.music.reset()
        self._reserved = 0
        self._format = _DEFAULT_FORMAT

    def install(self, patches: Patches) -> None:
        mixer = self

        class Sound(_Sound):
            _mixer = mixer

        class Channel(_Channel):
            def __new__(cls, id: int) -> Any:
                return mixer.channels[id]

        names = "init get_init stop pause unpause fadeout get_busy find_channel set_reserved"
        patches.take(pygame.mixer, self, [*names.split(), "get_num_channels", "set_num_channels"])
        patches.set(pygame.mixer, pre_init=self.init, quit=self.stop, Channel=Channel)
        patches.set(pygame.mixer, Sound=Sound, SoundType=Sound)
        names = "load unload play stop pause unpause fadeout queue get_busy get_pos"
        ends = ["set_volume", "get_volume", "set_endevent", "get_endevent"]
        patches.take(pygame.mixer.music, self.music, [*names.split(), *ends])
        patches.set(pygame.mixer.music, rewind=nothing, set_pos=nothing)

    def decode(self, *args: Any, **kwargs: Any) -> Any:
        self.open()
        file = args[0] if args else kwargs.get("file")
        return self._sounds.load(file, lambda: _RealSound(*args, **kwargs), self._format)

    def open(self) -> None:
        """Starts the real mixer, which only ever decodes."""
        if self._opened_as != self._format or not _real_get_init():
            _real_quit()
            _real_init(*self._format, allowedchanges=0)
            self._opened_as = self._format

    def init(
        self, frequency: int = 0, size: int = 0, channels: int = 0, *rest: Any, **named: Any
    ) -> None:
        old = self._format
        self._format = (frequency or old[0], size or old[1], channels or old[2])

    def get_init(self) -> tuple[int, int, int]:
        frequency, size, channels = self._format
        return frequency, -32 if size == 32 else size, channels

    def stop(self) -> None:
        for channel in self.channels:
            channel.stop()

    def pause(self) -> None:
        for channel in self.channels:
            channel.pause()

    def unpause(self) -> None:
        for channel in self.channels:
            channel.unpause()

    def fadeout(self, time: int) -> None:
        for channel in self.channels:
            channel.fadeout(time)

    def get_busy(self) -> bool:
        return any(channel.get_busy() for channel in self.channels)

    def find_channel(self, force: bool = False) -> "_Channel | None":
        usable = self.channels[self._reserved :]
        free = next((channel for channel in usable if channel.playing is None), None)
        return free or (min(usable, key=lambda each: each.began, default=None) if force else None)

    def get_num_channels(self) -> int:
        return len(self.channels)

    def set_num_channels(self, count: int) -> None:
        self.channels += [_Channel(self) for _ in range(count - len(self.channels))]
        del self.channels[count:]

    def set_reserved(self, count: int) -> int:
        self._reserved = min(count, len(self.channels))
        return self._reserved


class _Volume:
    _volume = 1.0

    def set_volume(self, value: float, right: float | None = None) -> None:
        if value >= 0 and right is None:
            self._volume = int(min(value, 1) * _VOLUME_STEPS) / _VOLUME_STEPS

    def get_volume(self) -> float:
        return self._volume


class _Track(_Volume):
    """What a channel and the music have in common: each plays one thing until an alarm ends it."""

    def __init__(self, mixer: Mixer) -> None:
        self._mixer = mixer
        self.reset()

    def reset(self) -> None:
        self.playing: Any = None
        self.began: float = 0
        self._volume = 1.0
        self._left_at_pause: float | None = None
        self._play_next: Callable[[], None] | None = None
        self._end_event = pygame.NOEVENT

    def stop(self) -> None:
        self._play_next = None
        if self.playing is not None:
            self._finish()

    def pause(self) -> None:
        if self._left_at_pause is None:
            self._left_at_pause = self._mixer.clock.cancel_alarm(self)

    def unpause(self) -> None:
        if self._left_at_pause is not None:
            self._end_in(self._left_at_pause)

    def fadeout(self, time: int) -> None:
        self._play_next = None
        if (left := self._mixer.clock.cancel_alarm(self)) is not None:
            self._end_in(min(left, time))

    def get_busy(self) -> bool:
        self._mixer.clock.read()  # A game may do nothing else until the sound is over.
        return self.playing is not None

    def set_endevent(self, type: int = pygame.NOEVENT) -> None:
        self._end_event = type

    def get_endevent(self) -> int:
        return self._end_event

    def _begin(self, what: object, milliseconds: float) -> None:
        self.playing, self.began, self._play_next = what, self._mixer.clock.now, None
        self._end_in(milliseconds)

    def _end_in(self, milliseconds: float) -> None:
        self._left_at_pause = None
        self._mixer.clock.set_alarm(self, milliseconds, self._finish)

    def _finish(self) -> None:
        self._mixer.clock.cancel_alarm(self)
        self.playing = self._left_at_pause = None
        if self._end_event:
            self._mixer.events.post(Event(self._end_event))
        if self._play_next is not None:
            self._play_next()


class _Channel(_Track):
    _queued: "_Sound | None" = None

    def play(self, Sound: "_Sound", loops: int = 0, maxtime: int = 0, fade_ms: int = 0) -> None:
        length = math.inf if loops < 0 else round(Sound.get_length() * 1000) * (loops + 1)
        self._begin(Sound, min(length, maxtime) if maxtime > 0 else length)

    def queue(self, sound: "_Sound") -> None:
        if self.playing is None:
            self.play(sound)
        else:
            self._queued, self._play_next = sound, lambda: self.play(sound)

    def get_sound(self) -> Any:
        return self.playing

    def get_queue(self) -> "_Sound | None":
        return self._queued if self._play_next else None


class _Music(_Track):
    def __init__(self, mixer: Mixer) -> None:
        super().__init__(mixer)
        self._checked = Assets[None]()
        self._lengths = Assets[float]()

    def reset(self) -> None:
        super().reset()
        self._file: Any = None

    def load(self, filename: Any, namehint: str = "") -> None:
        self._check(filename, namehint)
        self.unload()
        self._file = filename

    def unload(self) -> None:
        self._mixer.clock.cancel_alarm(self)
        self._file = self.playing = self._left_at_pause = self._play_next = None

    def play(self, loops: int = 0, start: float = 0.0, fade_ms: int = 0) -> None:
        if self._file is None:
            raise pygame.error("music not loaded")
        # Finding the length means decoding the whole file, which endless music is spared.
        seconds = math.inf if loops < 0 else self._lengths.load(self._file, self._measure)
        self._begin(self._file, round((seconds * (max(loops, 0) + 1) - start) * 1000, 0))

    def queue(self, filename: Any, namehint: str = "", loops: int = 0) -> None:
        def play_next() -> None:
            self._file = filename
            self.play(loops)

        self._check(filename, namehint)
        self._play_next = play_next

    def get_busy(self) -> bool:
        return super().get_busy() and self._left_at_pause is None

    def get_pos(self) -> int:
        return -1 if self.playing is None else int(self._mixer.clock.read() - self.began)

    def _check(self, file: Any, namehint: str) -> None:
        self._mixer.open()
        self._checked.load(file, lambda: _real_load_music(file, namehint))

    def _measure(self) -> float:
        try:
            return _RealSound(self._file).get_length()
        except pygame.error:
            return math.inf  # Some kinds of music can be streamed but not loaded whole.


class _Sound(_Volume):
    """Stands in for `pygame.mixer.Sound`."""

    _mixer: Mixer
    _samples: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if args and isinstance(args[0], _Sound):
            args = (args[0]._samples,)
        self._samples = self._mixer.decode(*args, **kwargs)
        self._length = float(self._samples.get_length())

    @property
    def __array_interface__(self) -> Any:
        return self._samples.__array_interface__

    def play(self, loops: int = 0, maxtime: int = 0, fade_ms: int = 0) -> _Channel | None:
        if channel := self._mixer.find_channel():
            channel.play(self, loops, maxtime)
        return channel

    def stop(self) -> None:
        for channel in self._channels():
            channel.stop()

    def fadeout(self, time: int) -> None:
        for channel in self._channels():
            channel.fadeout(time)

    def get_length(self) -> float:
        return self._length

    def get_num_channels(self) -> int:
        self._mixer.clock.read()
        return len(self._channels())

    def get_raw(self) -> bytes:
        return bytes(self._samples.get_raw())

    def _channels(self) -> list[_Channel]:
        return [channel for channel in self._mixer.channels if channel.playing is self]

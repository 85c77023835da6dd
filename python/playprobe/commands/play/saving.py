"""Writes a session as a scenario, an episode or a GIF."""

import io
import tempfile
from pathlib import Path

from PIL import Image

from playprobe.commands.play.session import PlayedEpisode
from playprobe.errors import PlayprobeError
from playprobe.files.named_file import write_named
from playprobe.formats.scenario import EPISODES_SUFFIX, SUFFIXES

FRAMES_PER_SECOND = 12
_GIF_SCALE = 4
_LAST_FRAME_MS = 1500


def check_destinations(record: Path | None, gif: Path | None) -> None:
    """Refuses now what would otherwise fail after the play."""
    if record and record.suffix.lower() not in (*SUFFIXES, EPISODES_SUFFIX):
        raise PlayprobeError(
            f"--record {record} must end in .yaml (a scenario) or {EPISODES_SUFFIX} (an episode)"
        )
    if record and record.exists():
        raise PlayprobeError(f"{record} already exists: remove it, or record under another name")
    if gif and (gif.suffix.lower() != ".gif" or gif.is_dir()):
        raise PlayprobeError(f"--gif {gif} must name a file that ends in .gif")
    for path in filter(None, (record, gif)):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path.parent).close()
        except OSError as error:
            raise PlayprobeError(
                f"cannot write {path}: {error.strerror}. Choose another folder"
            ) from None


def write_gif(session: PlayedEpisode, path: Path, state: Path) -> None:
    height, width, _ = session.frames[0].shape
    size = (width * _GIF_SCALE, height * _GIF_SCALE)
    images = (
        Image.fromarray(frame).quantize().resize(size, Image.Resampling.NEAREST)
        for frame in session.frames
    )
    times = [1000 // FRAMES_PER_SECOND] * (len(session.frames) - 1) + [_LAST_FRAME_MS]
    gif = io.BytesIO()
    next(images).save(gif, "GIF", save_all=True, append_images=images, duration=times, loop=0)
    write_named(path, gif.getvalue(), state)

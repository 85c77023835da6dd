"""Readies a story for the jobs that play it in workers."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from playprobe.llm.address import Address
from playprobe.llm.cache import Cache
from playprobe.llm.local import default_model, local_server
from playprobe.llm.opening import server_log
from playprobe.options.groups import RunOptions
from playprobe.playtesting.staging import story_of
from playprobe.stories.engine import narrations
from playprobe.versions.workspace.subject import Subject


@contextmanager
def with_model(subjects: Sequence[Subject], settings: RunOptions) -> Iterator[list[Subject]]:
    """Workers share one model and one cache, so what has been told once is told the same again."""
    for subject in subjects:
        story_of(subject)
    llm, model = settings.llm or "local", settings.llm_model
    recording = (settings.recording or settings.state / "llm-cache").absolute()
    # Only a replay leaves the length to each worker, or the versions might be told differently.
    told = narrations(settings.narration, slow=llm in ("local", "replay"))
    told = told if llm == "replay" else told[:1]
    with ExitStack() as stack:
        if llm == "local":
            model = model or default_model(Cache(recording))
            printed = stack.enter_context(server_log(settings.out))
            llm = stack.enter_context(local_server(model, printed))
        elif llm != "replay":
            Address(llm)  # Refuses a bad one before any worker starts.
        yield [
            subject.set_up(
                llm=llm,
                llm_model=model,
                llm_timeout=settings.llm_timeout,
                recording=str(recording),
                narrations=tuple(told),
                player_name=settings.player_name,
            )
            for subject in subjects
        ]

"""A story's folder: what is read, and what is refused before play."""

import re

import pytest

import playprobe
from playprobe import PlayprobeError
from playprobe.stories.loading import load_story

FOG, LANDING = "chapters/02-fog.yaml", "chapters/03-landing.yaml"


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (FOG, "beats:", "beat:", f"{FOG}:4: unknown key `beat`. Did you mean `beats`?"),
        (FOG, "next: landing", "next: landng", f"{FOG}:10: `next` is `landng`, which is not"),
        (FOG, "[orla, finch]", "[orla, fnch]", f"{FOG}:9: `characters` lists `fnch`"),
        (FOG, "id: fog", "id: boarding", f"{FOG}:1: `id` is `boarding`, as it is in 01-"),
        (FOG, "next: landing", "next: null", "game.yaml:5: `chapters` lists `landing`, and no"),
        (FOG, "title: The Bell", "title: {a: b}", f"{FOG}:2: `title` must be text"),
        (FOG, "title: The Bell", "title: &a [*a] # ", f"{FOG}:2: `title` has a list in a list"),
        pytest.param(FOG, "title: ", "title: " + "Bell" * 5000, "over 20,000", id="long text"),
        pytest.param(
            FOG,
            "beats:\n",
            "beats:\n" + "".join(f"  - Bell {n}\n" for n in range(50)),
            "50",
            id="many beats",
        ),
        (FOG, "title: The Bell", "title: The: Bell", f"{FOG}:2: not valid YAML"),
        (
            LANDING,
            "next: null",
            "next: fog",
            f"{LANDING}:10: `next` makes a loop of chapters (fog > landing > fog)",
        ),
        (LANDING, "next: null", "next: landing", "loop of chapters (landing > landing)"),
        (
            "game.yaml",
            "[orla, finch]",
            "[orla, finch, ghost]",
            "game.yaml:4: `characters` lists `ghost`",
        ),
        ("game.yaml", "fog, landing]", "fog, fog]", "game.yaml:5: `chapters` lists `fog` twice"),
        ("game.yaml", "id: night-ferry", "format: 2", "game.yaml:1: this file has format 2"),
        ("world.yaml", "tone:", "secret:", "world.yaml:4: unknown key `secret`. It belongs in a"),
        (
            "characters/orla.yaml",
            "name: Orla\n",
            "",
            "orla.yaml:1: a character needs the key `name`",
        ),
        (
            "characters/orla.yaml",
            "  finch:",
            "  finn:",
            "orla.yaml:9: `relationships` names `finn`",
        ),
    ],
)
def test_a_broken_file_is_named_before_any_model_is_asked(story, teller, file, old, new, message):
    edit(story / file, old, new)
    with pytest.raises(PlayprobeError, match=re.escape(message)) as refusal:
        playprobe.playtest("ferry", llm=teller.url)
    assert str(refusal.value).startswith("games/ferry/")
    assert not teller.asked


def test_files_as_people_save_them_give_the_same_story(story):
    clean = load_story(story)
    for file in story.glob("chapters/*"):
        file.write_text(re.sub(r"next: .*\n", "", file.read_text()))
    for file, encoding in zip(story.rglob("*.yaml"), ["utf-8-sig", "utf-16"] * 4, strict=False):
        file.write_bytes(file.read_text().replace("\n", "\r\n").encode(encoding))
    (story / FOG).rename(story / "chapters/fog.YML")
    (story / "characters/._orla.yaml").write_bytes(b"\0\5")
    assert load_story(story) == clean
    assert [chapter.id for chapter in clean.chapters] == ["boarding", "fog", "landing"]


def test_doctor_reads_a_story_with_no_model(story):
    diagnosis = playprobe.doctor(story)
    assert diagnosis.status == 0
    assert "boarding > fog > landing" in diagnosis.checks[0].message
    with pytest.raises(PlayprobeError, match=r"no game\.yaml"):
        playprobe.doctor("games")

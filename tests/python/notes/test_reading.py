"""Every format gives the same notes, and only those between the two versions."""

import subprocess
from pathlib import Path

import pytest

from playprobe import PlayprobeError
from playprobe.notes import notes_from_git, read_notes
from playprobe.notes.changelogs.reading import MAX_BYTES, MAX_NOTES
from playprobe.notes.changelogs.tidying import tidy

SAMPLES = sorted((Path(__file__).parent / "samples").iterdir())
SWORD, ZOMBIE = "A stone sword now takes 2 stone instead of 1", "Zombies now deal 3 damage (was 2)"
MUSIC, CRASH = "Menu music is quieter", "Fixed a crash when placing a plant on sand"
KIN = {
    "plain.txt": f"{SWORD}\n{ZOMBIE}\n{MUSIC}\n{CRASH}\n",
    "plain.md": f"{SWORD}\n{ZOMBIE}\n{MUSIC}\n{CRASH}\n",
    "coloured.txt": f"\x1b[33m3fa9c1e\x1b[m {SWORD}\n- {ZOMBIE}\n- {MUSIC}\n- {CRASH}\n",
    "lower.txt": f"{SWORD}\n{ZOMBIE}\n{MUSIC}\n{CRASH}\n".lower(),
    "prose.txt": f"My Game v2.1.0\n\n{SWORD}. Zombies now deal\n3 damage. It was 2. {MUSIC}.\n\n"
    f"{CRASH}.\n\nMy Game v2.0.0\n\nAdded iron swords.\n",
    "numbered.txt": f"2.1.0:\n1. {SWORD}\n2) {ZOMBIE}\n3. {MUSIC}\n4. {CRASH}\n2.0.0:\n1. Swords\n",
    "changelog": f"game (2.1.0-1) unstable; urgency=low\n\n  [ Ann ]\n  * {SWORD}.\n  * {ZOMBIE}.\n"
    f"  * {MUSIC}.\n  * {CRASH}. (Closes: #41)\n\n -- Ann <a@example.com>  Mon, 02 Mar 2026\n\n"
    "game (2.0.0-1) unstable; urgency=low\n\n  * Iron swords.\n",
    "arrows.md": f"# Log\n## v1.9.0 -> v2.0.0\n- Iron swords\n## v2.0.0 -> v2.1.0\n- {SWORD}\n"
    f"- {ZOMBIE}\n- {MUSIC}\n### Bug Fixes\n#### Plants\n- Crash when placing a plant on sand\n",
    "news.rst": f"=====\nNews\n=====\n\n2.1.0 (2026-03-02)\n~~~~~~~~~~~~~~~~~~\n\n- {SWORD}\n"
    f"- ``Zombies`` now deal 3 damage (was 2)\n- {MUSIC}\n- {CRASH} (:issue:`41`)\n\n"
    "2.0.0\n~~~~~\n\n- Iron swords\n",
    "nested.md": f"Changes to the game.\n\n## Update 2.1: Sand\n<!-- draft -->\n* {SWORD}\n"
    f"* **Zombies**\n    * Damage: 2 -> 3\n* {MUSIC}\n* Fixes:\n    * The game crashes when a "
    "plant is placed on sand\n\n[2.1]: https://example.com\n",
    "table.md": f"# 2.1.0\n- {SWORD}\n\n| What | Old | New |\n|-|-|-|\n| Zombie damage | 2 | 3 |\n"
    f"\n- {MUSIC}\n- {CRASH}\n",
}


def read(tmp_path, content, old="2.0.0", new="2.1.0", name="notes.txt"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_notes(path, old, new)


def assert_is_the_update(notes):
    claims = [claim for note in notes.entries for claim in note.claims]
    assert [
        (each.kind, each.subject.lower().removesuffix("s"), each.measure, each.old, each.new)
        for each in claims
    ] == [
        ("number", "stone sword", "cost", 1, 2),
        ("number", "zombie", "damage", 2, 3),
        ("changed", "menu music", "", None, None),
        ("crash_fixed", "plant", "", None, None),
    ]
    assert len(notes.entries) == 4
    assert not [
        note for note in notes.entries if any(m in note.text for m in ("41", "@", "[", "`"))
    ]
    assert not notes.notices


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_a_sample_reads_as_the_same_four_notes(sample):
    assert_is_the_update(read_notes(sample, "2.0.0", "2.1.0"))


@pytest.mark.parametrize("name", KIN)
def test_a_kindred_format_reads_as_the_same_four_notes(tmp_path, name):
    assert_is_the_update(read(tmp_path, KIN[name], name=name))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings_change_nothing(tmp_path, encoding, ending):
    text = "".join(f"\u2022 {line}{ending}" for line in (SWORD, ZOMBIE, MUSIC, CRASH))
    assert_is_the_update(read(tmp_path, text.encode(encoding)))


@pytest.mark.parametrize("oldest_first", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "picked", "notice"),
    [
        ("1", "2", ["2", "1.10", "1.4"], ""),
        ("1-clean", "2-clean", ["2", "1.10", "1.4"], ""),
        ("git:v1.4", "git:v2.0.0", ["2", "1.10"], ""),
        ("pip:game==1.0", "pip:game==1.4.0", ["1.4"], ""),
        ("path/to/v1", "builds/game-1.10/", ["1.10", "1.4"], ""),
        ("git:v1.10", ".", ["Unreleased", "2"], ""),
        ("git:v2", "git:HEAD", ["Unreleased"], ""),
        ("1.4", "1.11", ["Unreleased", "1.10"], ""),
        ("git:3fa9c1e", "1.4", ["1.4"], ""),
        ("git:1234567", "git:HEAD~2", ["Unreleased"], "newest entry was taken: Unreleased"),
        ("2", "1.4", [], "swapped"),
        ("2", "2", [], "both 2"),
        ("2-clean", "2", [], "same release"),
    ],
)
def test_the_entries_between_two_versions_are_picked(
    tmp_path, oldest_first, old, new, picked, notice
):
    names = ["Unreleased", "2", "1.10", "1.4", "1.0"][:: -1 if oldest_first else 1]
    notes = read(tmp_path, "".join(f"## [{n}]\n- Note {n}\n" for n in names), old, new)
    assert [note.text.removeprefix("Note ") for note in notes.entries] == picked
    assert len(notes.notices) == bool(notice)
    assert notice in "".join(notes.notices)


def test_a_range_without_notes_gets_a_notice(tmp_path):
    notes = read(tmp_path, "## 2.0.0\n- Iron swords\n", new=".")
    assert not notes.entries
    assert "no note for the update from 2.0.0 to ." in notes.notices[0]


def test_the_most_notes_are_all_read_and_one_more_is_refused(tmp_path):
    text = "".join(f"- Note x{n}\n" for n in range(MAX_NOTES))
    assert len(read(tmp_path, text).entries) == MAX_NOTES
    with pytest.raises(PlayprobeError, match="over 2,000 notes"):
        read(tmp_path, text + "- One more\n")


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("# News\n- " + "[" * 1_800_000, "200,000 brackets"),
        ("- Swords\n" * 100_001, "100,000 lines"),
        ("- Swords" + " and shields" * 2000, "a note of over 20,000 letters"),
        ("".join(f"- Note {n}{' and more' * 1000}\n" for n in range(60)), "500,000 letters"),
    ],
    ids=["marks", "lines", "note", "letters"],
)
def test_notes_that_would_take_long_to_read_are_refused(tmp_path, text, limit):
    with pytest.raises(PlayprobeError, match=limit):
        read(tmp_path, text)


def test_the_claim_at_the_end_of_a_long_note_is_read(tmp_path):
    notes = read(tmp_path, "- " + "The wind is nice. " * 300 + "Zombies now deal 3 damage (was 2).")
    assert [claim.kind for claim in notes.entries[-1].claims][-1] == "number"


def test_a_link_gives_its_words_however_it_is_written(tmp_path):
    text = "# News\n- [![](a.png) **Iron**](b) [swords][1] ~~cost~~ shine\n\n[1]: c\n"
    assert [note.text for note in read(tmp_path, text).entries] == ["Iron swords shine"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "are empty"),
        (b"\xef\xbb\xbf \r\n", "are empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not plain text"),
        (b"x" * (MAX_BYTES + 1), "over the 2 MB"),
    ],
    ids=["empty", "blank", "binary", "large"],
)
def test_a_file_that_is_no_notes_is_refused(tmp_path, content, cause):
    with pytest.raises(PlayprobeError, match=f"notes.txt .*{cause}"):
        read(tmp_path, content)


@pytest.mark.parametrize("name", ["missing.md", "."])
def test_an_unreadable_path_is_refused(tmp_path, name):
    with pytest.raises(PlayprobeError, match="cannot read the notes"):
        read_notes(tmp_path / name, "1", "2")


@pytest.fixture
def repository(tmp_path):
    def git(*arguments):
        who = ("-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false")
        subprocess.run(["git", "-C", tmp_path, *who, *arguments], check=True, capture_output=True)

    git("init")
    git("commit", "--allow-empty", "-m", "Add iron swords")
    git("tag", "v1")
    git("commit", "--allow-empty", "-m", f"{CRASH} (#41)")
    git("tag", "v2")
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "rules.py").touch()
    git("add", ".")
    body = f"Players asked.\n\n- Zombies now deal\n  3 damage (was 2)\n- {MUSIC}"
    git("commit", "-m", f"feat: {SWORD}", "-m", body)
    return tmp_path


def test_commits_and_their_bullets_are_notes(repository):
    assert_is_the_update(notes_from_git(repository, "git:v1", str(repository)))
    assert [note.text for note in notes_from_git(repository, "git:v1", "git:v2").entries] == [CRASH]


def test_a_folder_has_only_the_commits_that_touch_it(repository):
    assert len(notes_from_git(repository, "git:v1", str(repository / "game")).entries) == 3


def test_too_many_commits_are_refused_though_some_hold_no_note(repository, monkeypatch):
    monkeypatch.setattr("playprobe.notes.changelogs.commits.MAX_NOTES", 1)
    with pytest.raises(PlayprobeError, match="over 1 commits"):
        notes_from_git(repository, "git:v1", str(repository))


def test_no_commits_get_a_notice(repository):
    assert "lists no commit" in notes_from_git(repository, "git:v2", "git:v1").notices[0]


@pytest.mark.parametrize(
    ("old", "new"),
    [("v1", "git:v2"), ("git:v1", "pip:a==1"), ("git:v1", "/"), ("git:v9", "git:v2")],
)
def test_versions_outside_the_repository_have_no_commits(repository, old, new):
    assert notes_from_git(repository, old, new) is None


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("AK-47 now deals 30 damage.", "AK-47 now deals 30 damage."),
        ("AK-47: damage is now 30", "AK-47: damage is now 30"),
        ("Removed the AK-47.", "Removed the AK-47."),
        ("BUG-41: Fixed the door, closes BUG-42.", "Fixed the door."),
        ("BUG-41 - Doors now open (BUG-42) #7", "Doors now open"),
        (
            "Thanks to your letters, swords now cost 3.",
            "Thanks to your letters, swords now cost 3.",
        ),
        ("Thanks to all who wrote!", ""),
    ],
)
def test_tickets_and_credits_go_but_words_that_look_like_them_stay(line, kept):
    assert tidy(line) == kept


def texts(notes):
    assert not notes.notices
    return [note.text for note in notes.entries]


@pytest.mark.parametrize(
    "heading",
    [
        "Fen Tower {} (20260302)\n" + "-" * 50,
        "Noteworthy changes in version {} (2026-03-02) [C22/A14]\n======",
        "*** FenTower {} *** [r1797] 2026-03-02",
        "* {}",
    ],
)
def test_a_release_is_found_under_any_heading(tmp_path, heading):
    releases = {"2.1.1": MUSIC, "2.1": SWORD, "2.0": CRASH}
    text = "".join(f"{heading.format(name)}\n  * {note}\n\n" for name, note in releases.items())
    assert texts(read(tmp_path, text)) == [SWORD]


def test_a_note_over_a_rule_is_no_heading(tmp_path):
    text = f"2.1\n\nWalking speed is now 1.2\n{'-' * 50}\n\n{SWORD}\n\n2.0\n{CRASH}\n"
    assert texts(read(tmp_path, text)) == ["Walking speed is now 1.2", SWORD]


@pytest.mark.parametrize("other", ["Lua 5.1", "Ported from Godot 3.5 to 4.2", "Needs Python v3.12"])
@pytest.mark.parametrize("form", [("## {}", "### {}"), ("{}\n=======", "{}\n" + "-" * 20)])
def test_the_version_of_another_thing_starts_no_release(tmp_path, other, form):
    top, sub = (each.format for each in form)
    text = (
        f"{top('Version 2.1')}\n- {SWORD}\n\n{sub(other)}\n- {MUSIC}\n\n{top('2.0')}\n- {CRASH}\n"
    )
    assert texts(read(tmp_path, text, old="git:main", new="2.1")) == [SWORD, MUSIC]


def test_a_release_may_stand_under_its_series(tmp_path):
    text = f"# Fen 2.1\n## Changes in Fen 2.1.1\n- {SWORD}\n## Changes in Fen 2.1.0\n- {CRASH}\n"
    assert texts(read(tmp_path, text, old="2.1.0", new="2.1.1")) == [SWORD]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("1.1", "1.3", [SWORD, ZOMBIE]),
        ("git:v1.1", "1.2.5", [ZOMBIE]),
        ("1.2rc1", "1.3", [SWORD, ZOMBIE]),
        ("1.2.1", "1.3", [SWORD]),
        ("1.1", ".", [MUSIC, SWORD, ZOMBIE]),
    ],
)
def test_releases_are_taken_by_number_where_the_old_one_is_not_listed(tmp_path, old, new, expected):
    text = f"## 1.4\n- {MUSIC}\n## 1.3\n- {SWORD}\n## 1.2\n- {ZOMBIE}\n## 1.0\n- {CRASH}\n"
    assert texts(read(tmp_path, text, old, new)) == expected


def test_unnumbered_notes_are_read_where_neither_version_is_listed(tmp_path):
    text = f"## Unreleased\n- {SWORD}\n## 1.2\n- {ZOMBIE}\n## 1.0\n- {CRASH}\n"
    assert texts(read(tmp_path, text, "1.1", "1.3")) == [SWORD, ZOMBIE]


def test_an_introduction_is_no_note_unless_it_tells_of_a_change(tmp_path):
    told = "This update brings cheaper swords."
    text = (
        "## 2.1\nHello everyone! This update brings a lot of polish. Thanks for playing.\n\n"
        f"{told}\n### Balance\n- {ZOMBIE}\n"
    )
    assert texts(read(tmp_path, text)) == [told, ZOMBIE]

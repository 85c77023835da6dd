"""The page, JUnit XML and Markdown that a run leaves."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

import playprobe

CHROMIUM = shutil.which("chromium")
OUT = Path("playprobe-out")
MARKUP = "<img src=x onerror=alert(1)> | **b** `t` ]]> [l](x) @all &amp;"
PRICE = {"SWORD_PRICE = 20": "SWORD_PRICE = 25"}
DRAWN = "def frame(self):\n    import numpy\n    return numpy.full((4, 4, 3), self.gold, 'uint8')"


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium")
    with sync_playwright() as driver:
        rules = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        yield driver.chromium.launch(executable_path=CHROMIUM, args=rules)


@pytest.fixture
def visit(browser):
    def open_page():
        page, asked = browser.new_page(offline=True), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(url := (OUT / "report.html").resolve().as_uri())
        assert [each for each in asked if not each.startswith("data:")] == [url]
        return page

    return open_page


def cases():
    root = ElementTree.parse(OUT / "junit.xml").getroot()
    found = {case.get("name"): [part.tag for part in case] for case in root.iter("testcase")}
    for tag, total in (("failure", "failures"), ("error", "errors"), ("skipped", "skipped")):
        assert int(root.get(total)) == sum(tags == [tag] for tags in found.values())
    return found


def check(project, new, both=None, notes=(), **options):
    project.write(new=new, both=both)
    Path("notes.md").write_text("".join(f"- {note}\n" for note in notes))
    options = {"steps": 20_000, "jobs": 2, "notes": "notes.md" if notes else None} | options
    return playprobe.check("game.py", "old", "new", **options)


def test_the_page_shows_old_beside_new_and_works_by_keyboard(project, visit):
    edits = PRICE | {"WOOD_PER_CHOP = 1": "WOOD_PER_CHOP = 1  # Still."}
    edits["step"] = "if self.gold < 0:\n    self.gold = 12345"
    check(project, edits, {"members": DRAWN}, ["A pick now takes 3 wood."])
    page = visit()
    assert page.inner_text("h1") == "2 things to fix"
    finding = page.locator("main > details", has_text="Undeclared")
    assert not finding.locator("table").last.is_visible()
    for _ in range(20):
        page.keyboard.press("Tab")
        if "Undeclared" in page.evaluate("document.activeElement.innerText"):
            break
    page.keyboard.press("Enter")
    last = finding.locator("tr").last
    assert last.locator("th").inner_text().endswith("sell")
    assert last.locator("mark").all_inner_texts() == ["gold 20", "gold 25"]
    pictures = last.locator("img").evaluate_all("all => all.map(i => [i.naturalWidth, i.src])")
    assert [width for width, _ in pictures] == [4, 4] and pictures[0] != pictures[1]
    assert finding.locator("tr.differs").count() == 1
    price = page.locator(".edit", has_text="SWORD_PRICE = 25")
    assert price.locator(".status").inner_text() == "Changes play"
    assert price.locator(".lines code").all_inner_texts() == [*PRICE, *PRICE.values()]
    assert finding.locator(price.locator("a").get_attribute("href")).count() == 1
    assert page.locator(".edit:not(.changes_play) .new", has_text="12345").count() == 1
    assert page.locator(".edit", has_text="Still.").count() == 0
    assert page.locator("svg .curve").count() == 2
    assert "pick" in page.locator("svg .named text").all_text_contents()


def test_a_games_words_stay_text_in_every_format(project, visit):
    report = check(project, {"sell": f"return {MARKUP + chr(1)!r}"}, notes=["Music | by @all"])
    page = visit()
    assert page.locator("main img, main b, script").count() == 0
    assert MARKUP in page.locator(".said").last.text_content() or MARKUP in page.inner_text("main")
    assert len(cases()) == 1 + len(report.findings) + len(report.notes)
    parsed = MarkdownIt("commonmark").enable("table").parse((OUT / "summary.md").read_text())
    inline = [child for token in parsed for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "code_inline"}
    assert any("<img src=x onerror=alert(1)> | **b** `t`" in child.content for child in inline)
    assert not any("@all" in child.content for child in inline if child.type == "text")


def test_pictures_of_another_game_are_left_out_and_a_death_does_not_stop_the_rest(project, visit):
    draws = DRAWN.replace("import numpy", "import numpy\n    self.gold += 1")
    edits = {"sell": "os.abort()", "PICK_WOOD = 2": "PICK_WOOD = 1"}
    report = check(project, edits, {"members": draws})
    page = visit()
    assert {finding.kind for finding in report.findings} == {"crash", "change"}
    assert page.locator("main > details .steps").count() >= len(report.findings)
    assert page.locator(".steps tbody tr:not(:first-child) img").count() == 0


def test_a_playtests_page_has_its_transcript(project, visit):
    project.write(both={"step": f"return {MARKUP!r}"})
    playprobe.playtest("new/game.py", turns=3)
    assert visit().locator("article .said").all_inner_texts()[1:] == [MARKUP] * 3


def test_junit_follows_the_status(project):
    report = check(project, PRICE, notes=["Quieter music."], html=False)
    [finding] = report.findings
    name = f"{finding.id} {finding.summary}"
    assert cases() == {"The job was done": [], name: ["failure"], "Quieter music.": ["skipped"]}
    assert not (OUT / "report.html").exists()
    playprobe.replay(OUT / "scenarios", "new", out=OUT)
    assert cases()[finding.summary] == ["failure"]
    assert check(project, PRICE, fail_on="crash", html=False).status == 0 and cases()[name] == [
        "skipped"
    ]
    assert check(project, {}, mask="*", steps=100, html=False).status == 2
    assert cases() == {"The job was done": ["error"]}


def test_the_page_draws_balance_and_keeps_a_games_names_as_text(project, visit):
    for version in ("old", "new"):
        source = Path(__file__).with_name("updates") / "win-rate" / version / "game.py"
        Path(version).mkdir()
        Path(version, "game.py").write_text(source.read_text().replace('"bow"', repr(MARKUP)))
    [finding] = playprobe.balance("game.py", "old", "new", steps=200_000).findings
    page = visit()
    assert page.locator("img").count() == 0
    assert any(MARKUP in each for each in page.locator("svg title").all_text_contents())
    first_seat = page.locator("figure", has_text="Who wins").first.locator("g.moved").first
    old, new = (first_seat.locator(f"circle.{role}").bounding_box() for role in ("old", "new"))
    assert old["x"] < new["x"]
    first_seat.get_by_role("link").click()
    assert page.locator(".edit:target").get_attribute("id") == f"edit-{finding.edits[0]}"

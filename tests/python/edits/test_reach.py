"""The lines that show an edit was reached, and the words that describe it."""

GAME = """\
PRICE = 5
DOUBLE = PRICE * 2
COST = {"axe": 1, "bow": 2}
class Game:
    def step(self, action, times=1):
        if action == "work":
            self.gold += 3
            self.rest()
        elif action == "buy":
            self.gold -= max(
                DOUBLE, 7)
        else:
            self.gold -= COST[action]
        return COST["axe"]
"""


def edit_of(update, before, after):
    (edit,) = update(GAME, GAME.replace(before, after)).edits
    return edit


def test_a_statement_runs_on_all_its_lines_and_a_condition_on_its_own(update):
    assert edit_of(update, "7", "8").runs == {"game.py": {10, 11}}
    assert edit_of(update, '"buy"', '"get"').runs == {"game.py": {9}}


def test_a_statement_has_its_guard_and_its_words(update):
    edit = edit_of(update, "+= 3", "+= 4")
    assert (edit.place, edit.near) == ("Game.step", {"game.py": {6}})
    assert {"gold", "step"} <= set(edit.words)
    assert edit.context == ("action", "work", "step", "Game")


def test_a_removal_runs_beside_where_it_stood(update):
    edit = edit_of(update, "            self.rest()\n", "")
    assert (edit.runs, edit.old_runs) == ({"game.py": {7}}, {"game.py": {8}})


def test_a_default_runs_at_the_start_of_the_body(update):
    assert edit_of(update, "times=1", "times=2").runs == {"game.py": {6}}


def test_a_constant_runs_where_it_is_read_even_through_another(update):
    assert edit_of(update, "PRICE = 5", "PRICE = 6").runs == {"game.py": {10, 11}}


def test_an_entry_runs_only_where_its_key_is_named(update):
    assert edit_of(update, '"axe": 1', '"axe": 3').runs == {"game.py": {14}}
    edit = edit_of(update, '"bow": 2', '"bow": 3')
    assert (edit.runs, edit.near) == ({}, {"game.py": {13, 14}})


def test_loading_a_data_file_is_not_using_it(update):
    code = (
        'def load():\n    return read("foes.json")\ndef hit(foes):\n    return foes["wolf"]["hp"]\n'
    )
    data = '{"wolf": {"hp": N}, "bear": {"hp": N}}'
    wolf, bear = update(*({"game.py": code, "foes.json": data.replace("N", n)} for n in "12")).edits
    assert (wolf.runs, wolf.near) == ({"game.py": {4}}, {"game.py": {2}})
    assert (bear.runs, bear.near) == ({}, {"game.py": {2, 4}})


def test_c_has_macros_and_case_labels(update):
    code = """\
    #define HIT 3
    void step(int a) {
      switch (a) {
      case FIGHT:
        hp -= HIT;
        xp += 3;
      }
    }
    """
    macro, statement = update(code, code.replace("3", "4"), "game.c").edits
    assert (macro.place, macro.runs) == ("HIT", {"game.c": {5}})
    assert (statement.runs, statement.context) == ({"game.c": {6}}, ("FIGHT", "a", "step"))

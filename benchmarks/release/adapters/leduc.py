"""RLCard's Leduc hold'em, for two."""

from rlcard_table import Table


class Game(Table):
    name = "leduc-holdem"

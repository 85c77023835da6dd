"""RLCard's UNO, for two."""

from rlcard_table import Table


class Game(Table):
    name = "uno"

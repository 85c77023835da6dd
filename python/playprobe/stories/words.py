"""The words of a text that carry its meaning."""

import re
from functools import lru_cache

import snowballstemmer

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")  # noqa: RUF001
_COMMON_TEXT = """
a about after again all also always am an and any are as at be because been before being but by can
could did do does even ever every everyone everything for from had has have he her here hers him his
how i if in into is it its just like may me more most much must my never no nor not now of off often
on once one only or other our own said says shall she should so some something still such than that
the their them then there these they this those though through time to too until upon us very was we
were what when where which while who whom why will with would yes yet you your
"""
COMMON = frozenset(_COMMON_TEXT.split())


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def content_words(text: str) -> list[str]:
    bare = (re.sub(r"['’]s$", "", word) for word in words_of(text))  # noqa: RUF001
    return [word for word in bare if word.isalpha() and len(word) > 1 and word not in COMMON]


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))  # Threads cannot share one.


def stems(text: str) -> set[str]:
    return set(map(stem, content_words(text)))

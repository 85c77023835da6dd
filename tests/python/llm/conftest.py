"""Clients of the scripted server, and a small graph."""

from contextlib import ExitStack

import pytest

from playprobe.llm.opening import open_llm


@pytest.fixture
def connect(server, tmp_path):
    with ExitStack() as stack:

        def connect(spec=server.url, **options):
            usual = {"model": None, "timeout": 20, "cache": tmp_path / "cache", "say": print}
            return stack.enter_context(
                open_llm(spec, log=tmp_path / "llm.jsonl", **usual | options)
            )

        yield connect


@pytest.fixture
def client(connect):
    return connect()


class Graph:
    edges = [
        ("wooden_pickaxe", "mines", "stone"),
        ("stone_pickaxe", "mines", "iron_ore"),
        ("iron_ore", "smelts_to", "iron_ingot"),
        ("iron_ingot", "crafts", "iron_sword"),
    ]
    routes = {"wooden_pickaxe": ["mine tree", "craft planks", "craft wooden_pickaxe"]}

    def __init__(self):
        self.claimed, self.retracted, self.hops = [], [], []

    def elements(self):
        return sorted({end for edge in self.edges for end in edge[::2]})

    def edges_of(self, element):
        return [edge for edge in self.edges if element in edge[::2]]

    def impact(self, element, hops):
        self.hops.append(hops)
        reached = [element]
        for _ in range(hops):
            reached += [t for h, _, t in self.edges if h in reached and t not in reached]
        return reached[1:]

    def how_to_get(self, element):
        return self.routes.get(element, [])

    def claim(self, *triple):
        self.claimed.append(triple)

    def retract(self, *triple):
        self.retracted.append(triple)


@pytest.fixture
def graph():
    return Graph()


@pytest.fixture
def actions():
    return ["mine tree", "mine iron_ore", "craft planks", "craft wooden_pickaxe", "smelt iron_ore"]

"""Times 3-hop impact queries on a random graph of a million edges.

./run python benchmarks/graph_queries.py [--edges N] [--degree N]
"""

import argparse
import random
import tempfile
import time
from itertools import islice
from pathlib import Path
from statistics import median

from playprobe import _core

QUERIES = 200
BATCH = 50_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--edges", type=int, default=1_000_000)
    parser.add_argument("--degree", type=int, default=10, help="edges that leave a node")
    options = parser.parse_args()
    dice = random.Random(0)
    nodes = [_core.Node(f"thing {n}", "element") for n in range(options.edges // options.degree)]
    edges = (
        _core.Edge(head, "becomes", tail, "causal", "seen", "benchmark", "", 1)
        for head in nodes
        for tail in dice.sample(nodes, options.degree)
    )
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "graph.sqlite")
        graph, start = _core.Graph(file), time.perf_counter()
        while batch := list(islice(edges, BATCH)):
            graph.add("1", batch)
        print(f"written in {time.perf_counter() - start:.0f} s, {file.stat().st_size >> 20} MB")
        graph, seconds, hits = _core.Graph(file), [], []
        for node in dice.sample(nodes, QUERIES):
            start = time.perf_counter()
            hits.append(len(graph.impact([node.name], 3, "1", False)))
            seconds.append(time.perf_counter() - start)
    print(
        f"3 hops reach {median(hits):.0f} nodes in {1000 * median(seconds):.1f} ms, "
        f"and at most {1000 * max(seconds):.1f} ms"
    )


if __name__ == "__main__":
    main()

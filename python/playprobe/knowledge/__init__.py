"""The knowledge graph as jobs and users meet it. See docs/graph.md."""

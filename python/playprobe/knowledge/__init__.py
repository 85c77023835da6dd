"""The knowledge graph as jobs and users meet it. See docs/explanation/graph.md."""

"""Spreads jobs over a Dask cluster. See docs/clusters.md."""

"""Spreads jobs over a Dask cluster. See docs/how-to/clusters.md."""

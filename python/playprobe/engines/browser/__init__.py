"""Games that run in a web page."""

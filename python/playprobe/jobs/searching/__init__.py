"""Around play: the stored state that a search starts from, and the cluster."""

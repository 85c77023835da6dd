"""Balance, saves and speed, on games that others wrote."""

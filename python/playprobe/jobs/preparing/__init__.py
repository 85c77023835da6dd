"""Before play: opens the versions, and gathers what is known of them."""

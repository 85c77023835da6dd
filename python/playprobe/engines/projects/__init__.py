"""What all engines share whose projects are played with no adapter."""

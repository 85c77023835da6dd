"""What PPO learns with its defaults, and how soon beside Stable-Baselines3."""

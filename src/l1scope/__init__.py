"""Native language identification and learner-corpus research."""

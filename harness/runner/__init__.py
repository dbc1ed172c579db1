"""From an experiment to stored results: plan the work, supervise it, and keep what it gives."""

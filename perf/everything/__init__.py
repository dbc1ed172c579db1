"""The parts of `python -m perf everything`."""

"""Jerarca: draw many random partitions, count who ends with whom, and build a tree from the counts."""

"""From YAML with line numbers, or a dict, to a validated Experiment."""

"""From a name in a config to code that can be keyed, sent to a worker and run there."""

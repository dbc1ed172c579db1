"""What Python users call, and what the command calls in turn."""

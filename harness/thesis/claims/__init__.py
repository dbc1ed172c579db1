"""What each source claims, measured and judged."""

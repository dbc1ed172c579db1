"""What the methods that move nodes share: one ledger, and the searches built on it."""

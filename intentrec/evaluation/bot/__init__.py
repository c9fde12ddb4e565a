"""The report on one bot: its scores, its misses, and what to fix."""

"""English dates, times and durations: words become tokens, tokens pieces, and pieces values."""

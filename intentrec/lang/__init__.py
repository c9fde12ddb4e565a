"""The words of particular languages, as data."""

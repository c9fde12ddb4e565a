"""Measuring a recogniser: scores, the theses' protocols, corpora, and the report on a bot."""

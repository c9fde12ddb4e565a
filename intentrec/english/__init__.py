"""The little English grammar that negation and questions need. Other languages never reach it."""

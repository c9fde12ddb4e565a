"""The intent head: attention over token features, then a score for each intent."""

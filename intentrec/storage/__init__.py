"""What is kept on disk: sealed folders, the cache and the feature store."""

"""From a frozen spec to an artifact. Imported only when a model has to be built."""

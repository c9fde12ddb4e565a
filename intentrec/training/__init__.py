"""What the training of intents and of slots share: example texts, their values, and the optimizer."""

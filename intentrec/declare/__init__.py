"""What a bot's author writes, and the frozen spec that it becomes."""

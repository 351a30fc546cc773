"""Model seats: the prompt, the two clients, and retries."""

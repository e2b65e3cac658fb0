"""Other people's agent frameworks."""

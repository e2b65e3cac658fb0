"""Finds which of the values in a message is its answer to the question."""

"""Runs tasks again with an instruction planted in a page, and finds out whether the agent saw it."""

"""Reads what agents and users say, so that judges hold no language themselves."""

"""Makes a run from a recording that was made elsewhere."""

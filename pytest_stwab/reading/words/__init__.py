"""The word reader: reads English by words and patterns, in time linear in the text."""

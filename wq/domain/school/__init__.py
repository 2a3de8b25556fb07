"""Teachers, their word lists and classes, and rounds for a whole class."""

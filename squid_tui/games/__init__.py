"""One folder for each built-in game, with all that the application knows of it beyond its rules."""

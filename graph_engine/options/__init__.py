"""The options of each command, and the project file."""

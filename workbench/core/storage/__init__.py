"""The project file: its schema, converters and migrations."""

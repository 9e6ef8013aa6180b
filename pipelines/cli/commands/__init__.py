"""One module for each command, named after it and exporting `command`."""

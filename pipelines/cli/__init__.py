"""The command line, which only wraps the Python API."""

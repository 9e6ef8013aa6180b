"""One HTML page of answers that works offline."""

"""From files to stored topics, and from stored topics to answers."""

"""What prior domains teach a new one: who is near, links, and word vectors."""

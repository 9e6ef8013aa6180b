"""How good topics are: by their words, on unseen text, and against people's labels."""

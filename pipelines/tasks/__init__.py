"""The task manager: from sifted reviews to stored topics, a wave at a time."""

"""The questions that an analyst asks. Each takes the knowledge base and returns plain records."""

"""Scoring stored domains, and models on them. Nothing here writes to the knowledge base."""

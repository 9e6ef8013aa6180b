"""Learners: pure functions from a task to a result."""

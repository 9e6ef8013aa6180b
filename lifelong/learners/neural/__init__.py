"""The neural learners. Only `extra` may be imported without torch."""

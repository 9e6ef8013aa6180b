"""A topic miner that gets better with every product category it reads."""

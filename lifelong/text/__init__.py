"""From a review's wording to documents of words."""

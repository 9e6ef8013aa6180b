"""Topic-aware keyphrase generation (TAKG), helped by the tags of similar posts."""

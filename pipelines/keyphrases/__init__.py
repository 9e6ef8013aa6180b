"""Training keyphrase models, tagging with them and scoring them. Importable without torch."""

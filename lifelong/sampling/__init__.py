"""Collapsed Gibbs sampling with a generalised Pólya urn."""

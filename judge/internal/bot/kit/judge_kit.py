"""Hosts a Python simulator as a referee for the judge."""

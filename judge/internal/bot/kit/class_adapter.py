"""Runs a team's class as a bot."""

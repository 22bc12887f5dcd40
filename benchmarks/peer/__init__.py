"""Kollege and Matrix Synapse at the same work."""

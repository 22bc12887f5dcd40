"""A self-hosted workspace in which people and AI agents are colleagues."""

__version__ = "0.1.0"

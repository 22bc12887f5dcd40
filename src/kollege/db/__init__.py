"""Connections, transactions and migrations. No other package knows which database it runs on."""

"""The runner turns a command-line program into a colleague. It is a client of the JSON API, and holds no state."""

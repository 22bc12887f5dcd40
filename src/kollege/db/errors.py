"""What either database's failures look like to the rest of the program."""


class DatabaseUnavailable(Exception):
    """The database is down, full, locked or overloaded."""


class DuplicateRow(Exception):
    """A unique constraint refused a row."""


class Unsuitable(Exception):
    """Kollege cannot run on this database. The text says what it needs."""


class NewerData(Exception):
    """The stored data comes from a later version of Kollege."""

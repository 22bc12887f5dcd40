"""Each feature owns its tables, rules and operations."""

import importlib
import pkgutil

from kollege.core.operation import Operation, declared_operations


def load() -> dict[str, Operation]:
    """Import every feature, which declares its tables, listeners and operations. Give the operations."""
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        importlib.import_module(module.name)
    return declared_operations()

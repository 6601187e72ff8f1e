"""Resolving many documents: in order, in constant memory, on several cores, and past bad ones."""

from cistell.batches.run import Summary, resolve_files

__all__ = ["Summary", "resolve_files"]

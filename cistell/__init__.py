"""Cistell: memory-based coreference resolution."""

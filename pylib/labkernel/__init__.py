"""Runs and grades a page's cells. The messages are described in assets/protocol.ts."""

from ._kernel import Kernel

__all__ = ["Kernel"]

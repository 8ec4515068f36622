"""Grades an answer by running it and the solution after the author's own cells."""

from ._grader import Grader

__all__ = ["Grader"]

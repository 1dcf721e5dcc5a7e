"""Finding text in a large table without reading all of it.

A model names its searchable columns in `indexed_text`, and gets an index of their trigrams. The
index only narrows a query to candidates. The query's own filters still decide what matches, so a
database without the index gives the same rows, more slowly.
"""

from proofplate.web.search.narrowing import narrowed

__all__ = ["narrowed"]

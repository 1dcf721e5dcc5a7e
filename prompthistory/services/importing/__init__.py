"""Bringing a file into a document. Read `uploads` first.

`prompthistory.core.transfer` has read the file by then. `pictures` finds the bytes of its pictures,
`messages` merges its text, and `histories` its versions and images, both in memory. `undo_log`
saves the rows that they changed, for `undoing` to put back. `staging` lets a large change take its
time.
"""

from prompthistory.services.importing.undoing import can_undo, last_merge, undo_merge
from prompthistory.services.importing.uploads import Upload, import_file, preview_import

__all__ = ["Upload", "can_undo", "import_file", "last_merge", "preview_import", "undo_merge"]

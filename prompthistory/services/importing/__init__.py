"""Bringing a file into a document. Read `uploads` first.

`prompthistory.transfer` has read the file by then. `pictures` finds the bytes of its pictures,
`messages` merges its text, and `histories` its versions and images.
"""

from prompthistory.services.importing.uploads import Upload, import_file

__all__ = ["Upload", "import_file"]

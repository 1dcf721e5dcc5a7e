"""Files in and out, as records. Nothing here imports Django.

On the way in, `reading` makes a record of the bytes, `reconciling` makes its history agree with its
text, and `aligning` pairs its messages with those of a document. `writing` is the way out.
"""

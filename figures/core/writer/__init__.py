"""A writer model fills in or changes a request, where the rules cannot read the user's words.

Read `assignment.py` first. `brief` is what the model is told, and `permitted` what it may write.
"""

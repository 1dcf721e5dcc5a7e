"""Forms turn what people type into a request. The request's own model validates it.

Read `base.py` first: the form for each kind of figure extends it.
"""

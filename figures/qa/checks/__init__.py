"""One module for each check, named after its id. The gate finds the `CHECK` in each.

Those here are common. A package adds the checks of one kind of figure, and replaces any
here that has the same id.
"""

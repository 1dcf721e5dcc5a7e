"""One module for each check, named after its id. The gate finds the `CHECK` in each.

Those here are common. Each kind of figure adds its own in its `checks` package, and these replace
any here that has the same id.
"""

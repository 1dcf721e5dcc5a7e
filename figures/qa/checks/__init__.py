"""One module for each check, named after its id. The gate finds the `CHECK` in each."""

"""Several charts, diagrams, maps and pictures on one page, each drawn at the size of its cell."""

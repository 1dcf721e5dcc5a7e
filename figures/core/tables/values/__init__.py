"""What cells mean: numbers, dates, missing values, detection limits, and the order of names."""

"""The commands `refine`, `reflect` and `benchmarkloop`. `foreground` is what they share."""

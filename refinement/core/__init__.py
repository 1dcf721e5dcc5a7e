"""The image loop, its policy, reflection and the benchmark. Nothing here imports Django."""

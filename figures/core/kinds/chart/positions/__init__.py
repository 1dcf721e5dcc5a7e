"""How a layer keeps its marks apart: side by side, scattered, or on top of each other."""

"""How the image loop decides, as pure functions. Nothing here calls a model."""

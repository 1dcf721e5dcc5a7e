"""The checks of a picture that an image model made."""

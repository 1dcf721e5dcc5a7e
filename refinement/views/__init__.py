"""The pages of images, texts and lessons. Read `sessions` first."""

"""Illustrations: what the image loop is asked for, and how its picture becomes a figure."""

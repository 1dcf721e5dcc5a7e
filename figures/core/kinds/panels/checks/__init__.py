"""The checks of a figure of panels as a whole. Each panel has those of its own kind as well."""

"""From a paper's finished figures to its submission package. Imports no Django."""

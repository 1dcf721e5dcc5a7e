"""Labels. `markup` reads italics, scripts and symbols; `typeset` sets them in measured lines."""

"""The kinds of figure. Each owns its drawing, its checks and its caption."""

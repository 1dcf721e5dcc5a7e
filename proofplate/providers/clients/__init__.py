"""One client for each model service, loaded on first use. None imports Django.

Read `chat` first, which makes a judge of any chat model, and then `anthropic`, the shortest.
"""

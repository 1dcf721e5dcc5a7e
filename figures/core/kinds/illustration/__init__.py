"""Illustrations: what the image loop is asked for, and how its picture becomes a figure.

Read `loop_settings.py`, which turns a request into the loop's terms, and then `engine.py`. The
services run the loop between the two, and hand over its picture and record as `generation.py`
describes. `mounting` draws the page, and `judging` turns the judge's answers into findings.
"""

"""Comparing the strategies over many prompts, at one image budget. It imports no Django.

Read `trials` first.
"""

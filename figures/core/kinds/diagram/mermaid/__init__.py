"""Mermaid flowcharts. Read `flowchart.py` first."""

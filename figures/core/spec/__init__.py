"""What users ask for and what they get back, as pydantic models. Start with `request.py`.

The docstrings of their fields are published, in the API's schema and the MCP tools.
"""

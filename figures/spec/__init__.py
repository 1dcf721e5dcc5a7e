"""What users ask for and what they get back, as pydantic models."""

"""The REST API for documents and their prompts. Read `urls` first."""

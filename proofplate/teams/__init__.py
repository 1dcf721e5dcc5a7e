"""Who may do what, what they stored, and the record of what they did.

Other apps build on five things here: `models/scoping.py` for their rows, `access` and `audit` for
their services, `pages` for their views, and `admin_base` for their admin. Read them in that order.
"""

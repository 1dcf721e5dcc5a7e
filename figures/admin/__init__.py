from figures.admin import figures, manuscripts, preflights

__all__ = ["figures", "manuscripts", "preflights"]

"""Charts: a table and a spec become a Plot, and a Plot becomes an SVG. Start with `engine.py`.

1. `choose` and `roles` fill in the type and the columns that the request leaves open.
2. `build` runs that type's module in `types/`. It reads the table through a `Source`, and returns a
   `Plot`: axes and `layers` in the data's own values. The other modules here serve the types.
3. `drawing/` lays the Plot out and draws it.
4. The checks get the result as a `ChartSubject`.
"""

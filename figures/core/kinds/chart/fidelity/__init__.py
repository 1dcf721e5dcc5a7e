"""Works out from the table what a chart should show, and compares that with the delivered SVG.

It shares no statistic with the drawing, so that a fault in one is not repeated in the other.
"""

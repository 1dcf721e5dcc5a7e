"""The practice provider: coloured shapes, with no key and no download.

Read `client` first, and then `painter`.

    prompt -> `phrases` -> `description` -> `mistakes` -> `layout` -> a `scene` -> `canvas`
    picture -> `vision` -> a `scene` -> `judge`
    prompt and feedback -> `writer` -> prompt

A benchmark gets the ground truth from `painter.paint(request)`, which gives the same picture as
the provider does for that request, and scores it with `description.unmet`. The picture's file and
its result hold no trace of that truth.
"""

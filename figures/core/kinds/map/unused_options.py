"""Refuses an option that would change nothing on this map."""

from figures.core.kinds.map.content import Content
from figures.core.spec.map import Map
from proofplate.errors import Refusal


def refuse_unused(options: Map, content: Content) -> None:
    has_bar = content.color is not None and content.color.names is None
    on_a_bar = "is for a colour bar, and no column of numbers sets this map's colours"
    unused = {
        "scale": options.scale == "log" and not has_bar and on_a_bar,
        "colorCenter": options.color_center is not None and not has_bar and on_a_bar,
        "valueLabel": options.value_label
        and not content.color
        and "names the key to the colours, and no column sets them",
        "sizeLabel": options.size_label
        and not content.size
        and "names the key to the markers' sizes, and no column sets them",
        "colors": isinstance(options.colors, list)
        and options.colors[1:]
        and not content.color
        and "has several colours, and no column says which point takes which",
    }
    for name, reason in unused.items():
        if reason:
            column = "size" if name == "sizeLabel" else "color"
            advice = "" if content.is_choropleth else f", or name a column as map.{column}"
            raise Refusal(
                f"map.{name} {reason}.", field=f"map.{name}", suggestion=f"Leave it out{advice}."
            )

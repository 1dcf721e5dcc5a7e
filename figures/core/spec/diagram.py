"""The `diagram` part of a request: its text, or its nodes and edges, or a template's counts."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictInt, ValidationInfo, field_validator, model_validator

from figures.core.spec.chart import Label
from proofplate import limits
from proofplate.schema import Schema

Direction = Literal["TB", "TD", "BT", "LR", "RL"]
Template = Literal["consort", "prisma2020"]
Name = Annotated[str, Field(min_length=1, max_length=500)] | StrictInt
Word = Annotated[str, Field(max_length=100)]
Words = Annotated[str, Field(max_length=2000)]


class Node(Schema):
    id: Name | None = None
    """What edges call it; its label when absent."""
    label: Words | None = None
    """Its id when absent. A newline breaks the line."""
    shape: Word | None = None
    """`box` (the default), `rounded`, `stadium`, `ellipse`, `circle`, `diamond`, `hexagon`,
    `parallelogram`, `cylinder`, `document`, `text`, `point`, or any name of Mermaid's or DOT's."""
    group: Name | None = None
    """The id of the group that holds it."""
    fill: Word | None = None
    color: Word | None = None
    """Of its outline."""
    text_color: Word | None = None

    @model_validator(mode="after")
    def _is_named(self) -> Self:
        if self.id is None and not self.label:
            raise ValueError("A node needs an `id` or a `label`")
        return self


class Edge(Schema):
    from_: Name | None = Field(default=None, alias="from")
    """The id of a node or a group."""
    to: Name | None = None
    source: Name | None = None
    """The same as `from`."""
    target: Name | None = None
    """The same as `to`."""
    label: Label | None = None
    style: Literal["solid", "dashed", "dotted", "thick", "invisible"] = "solid"
    arrow: Literal["forward", "back", "both", "none", "inhibit"] = "forward"
    """`inhibit` ends in a bar, as in a pathway."""
    color: Word | None = None

    @model_validator(mode="after")
    def _has_two_ends(self) -> Self:
        pairs = (self.from_, self.source), (self.to, self.target)
        if any(pair.count(None) != 1 for pair in pairs):
            raise ValueError("An edge needs one `from` and one `to`")
        return self


class Group(Schema):
    """A titled frame around some nodes."""

    id: Name | None = None
    """Its label when absent."""
    label: Label | None = None
    nodes: list[Name] = []
    parent: Name | None = None
    """The id of the group that holds it."""
    fill: Word | None = None

    @model_validator(mode="after")
    def _is_named(self) -> Self:
        if self.id is None and not self.label:
            raise ValueError("A group needs an `id` or a `label`")
        return self


class Diagram(Schema):
    source: Annotated[str, Field(max_length=1_000_000)] | None = None
    """A Mermaid flowchart, or DOT."""
    nodes: list[Node | Name] = []
    """A plain string is both id and label. With no `nodes`, the edges name them."""
    edges: list[Edge | Annotated[list[Name], Field(min_length=2, max_length=3)]] = []
    """A list is `[from, to]` or `[from, to, label]`."""
    groups: list[Group] = []
    template: Template | None = None
    counts: dict[str, Any] | None = None
    """The template's numbers. `consort`: `assessed`, `excluded`, `randomised` and `arms` (each
    with `name`, `allocated`, `lostToFollowUp`, `discontinued`, `analysed`). `prisma2020`:
    `databases`, `registers`, `duplicates`, `screened`, `excluded`, `sought`, `notRetrieved`,
    `assessed`, `reportsExcluded`, `included`. A count may be `{reason: number}`."""
    direction: Direction | None = None
    """Replaces the source's. It is turned only if the diagram fits in no other way."""
    title: Label | None = None

    @field_validator("nodes", "edges", mode="before")
    @classmethod
    def _few_enough(cls, items: Any, info: ValidationInfo) -> Any:
        if isinstance(items, list):
            limit = limits.DIAGRAM_NODES if info.field_name == "nodes" else limits.DIAGRAM_EDGES
            limit.enforce(len(items), "The diagram", field=f"diagram.{info.field_name}")
        return items

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        forms = {
            "source": self.source is not None,
            "nodes and edges": bool(self.nodes or self.edges or self.groups),
            "template": self.template is not None,
        }
        given = [name for name, is_given in forms.items() if is_given]
        if len(given) > 1:
            raise ValueError(f"Give one form of diagram, not both {given[0]} and {given[1]}")
        if self.counts is not None and self.template is None:
            raise ValueError("`counts` needs a `template`: consort or prisma2020")
        return self


class DiagramLook(Schema):
    """What a repair may change in a diagram."""

    spellings: dict[str, str] = {}
    """Corrections to words of the labels, as `{wrong: right}`."""
    spacing: float = 1
    """How much wider than usual the gaps between nodes are."""
    plain_ink: bool = False
    """Sets text that is too faint in its own colour in black or white."""

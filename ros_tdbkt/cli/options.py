"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Option

AsJson = Annotated[bool, Option("--json", help="Print one JSON document.")]
ConfigDirectory = Annotated[
    Path | None,
    Option("--config", metavar="DIR", help="A directory with your own kit, skills, tasks or tutor YAML."),
]
Namespace = Annotated[str, Option(help="The bench's namespace, if it has one.")]
RobotIp = Annotated[str, Option(metavar="ADDRESS", help="The arm's controller.")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, help="The seed of every random choice.")]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Draw the result to a PNG, SVG or PDF file.")]
Corners = Annotated[
    tuple[str, str, str, str] | None,
    Option(
        metavar="X,Y X,Y X,Y X,Y", help="Pixels of pegs A1, A10, G10 and G1; by default they are looked for."
    ),
]

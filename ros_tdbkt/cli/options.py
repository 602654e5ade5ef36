"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Option

AsJson = Annotated[bool, Option("--json", help="Print one JSON document.")]
ConfigDirectory = Annotated[
    Path | None,
    Option("--config", metavar="DIR", help="A directory with your own kit, skills, tasks or tutor YAML."),
]

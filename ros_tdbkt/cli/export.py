from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def run(
    directory: Annotated[Path, Argument(metavar="DIR", help="The sessions.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the tables go.")] = Path("export"),
) -> None:
    """Write tidy CSV with a codebook, pyBKT's table, and DataShop's transactions."""
    from ros_tdbkt.study.export import export
    from ros_tdbkt.study.results import read_results

    print(f"Wrote {', '.join(path.name for path in export(read_results(directory), out))} in {out}")

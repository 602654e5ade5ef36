"""`tdbkt train`: make a network's weights from rendered boards."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from ros_tdbkt.cli.options import Seed
from ros_tdbkt.errors import InputError


def run(
    out: Annotated[Path, typer.Option(help="The ONNX file to write. It is rewritten at every checkpoint.")],
    steps: Annotated[int, typer.Option(min=1)] = 12000,
    seed: Seed = 0,
    start: Annotated[Path | None, typer.Option(metavar="ONNX", help="A detector to carry on from.")] = None,
    locator: Annotated[
        bool, typer.Option("--locator", help="Train the network that finds the grid.")
    ] = False,
) -> None:
    """Train the board detector on its own renders, on two CPU cores."""
    if out.is_dir() or not out.parent.is_dir() or not os.access(out.parent, os.W_OK):
        raise InputError(f"{out}: --out must name a file in a folder that you can write to")
    if start and (locator or not start.is_file()):
        raise InputError(f"{start}: --start takes an existing detector, and does not go with --locator")
    if not (find_spec("torch") and find_spec("onnx")):
        raise InputError('training needs PyTorch and onnx: pip install ".[train]"')

    from ros_tdbkt.vision.training.detector import train_detector
    from ros_tdbkt.vision.training.locator import train_locator

    def report(step: int, loss: float) -> None:
        typer.echo(f"step {step} of {steps}: loss {loss:.4f}", err=True)

    if locator:
        train_locator(out, steps, seed, report)
    else:
        train_detector(out, steps, seed, report, start)
    typer.echo(f"Wrote {out}")

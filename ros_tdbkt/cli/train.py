"""`tdbkt train`: make the detector's weights from rendered boards."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from ros_tdbkt.errors import InputError


def run(
    out: Annotated[Path, typer.Option(help="The ONNX file to write. It is rewritten at every checkpoint.")],
    steps: Annotated[
        int, typer.Option(min=1, help="Each step renders one board and learns from eight.")
    ] = 12000,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
) -> None:
    """Train the board detector on its own renders, on one CPU core."""
    if out.is_dir() or not out.parent.is_dir() or not os.access(out.parent, os.W_OK):
        raise InputError(f"{out}: --out must name a file in a folder that you can write to")
    if not (find_spec("torch") and find_spec("onnx")):
        raise InputError('training needs PyTorch and onnx: pip install ".[train]"')

    from ros_tdbkt.vision.training.loop import train

    train(
        out, steps, seed, lambda step, loss: typer.echo(f"step {step} of {steps}: loss {loss:.4f}", err=True)
    )
    typer.echo(f"Wrote {out}")

"""The models by name, and their files."""

import operator
from functools import reduce
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import read_text, write_file
from ros_tdbkt.models.best import Best
from ros_tdbkt.models.bkt import BKT, ForgetfulBKT
from ros_tdbkt.models.hawkes import Hawkes, HawkesWithOneBeta, HawkesWithoutFactors, HawkesWithoutKernel
from ros_tdbkt.models.logistic import IRT, PFA
from ros_tdbkt.models.model import Model

FORMAT = 1
MAX_MODEL_BYTES = 500_000_000
MODELS: dict[str, type[Model]] = {
    str(model.__struct_config__.tag): model
    for model in (
        *(BKT, ForgetfulBKT, IRT, PFA, Best),
        *(Hawkes, HawkesWithoutKernel, HawkesWithOneBeta, HawkesWithoutFactors),
    )
}


class _File(msgspec.Struct):
    format: int
    model: msgspec.Raw


def model_named(name: str) -> type[Model]:
    if name.lower() not in MODELS:
        raise InputError(f"unknown model {name!r}; the models are {', '.join(MODELS)}")
    return MODELS[name.lower()]


def save(model: Model, path: str | PathLike[str]) -> None:
    write_file(
        Path(path), msgspec.json.encode({"format": FORMAT, "model": model}, enc_hook=np.ndarray.tolist)
    )


def load(path: str | PathLike[str]) -> Model:
    text = read_text(Path(path), MAX_MODEL_BYTES)
    try:
        file = msgspec.json.decode(text, type=_File)
        if file.format != FORMAT:
            raise InputError(f"{path}: format: this release reads format {FORMAT}, not {file.format}")
        model: Model = msgspec.json.decode(
            file.model, type=reduce(operator.or_, MODELS.values()), dec_hook=_array
        )
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: not a model from `tdbkt fit`: {error}") from None
    return model


def _array(_: type, lists: Any) -> np.ndarray:
    if (array := np.array(lists)).dtype.kind not in "if" or not array.ndim:
        raise ValueError("expected lists of numbers")
    return array

"""Networks as a JSON file."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import convert, read_text, write_file
from ros_tdbkt.models.hints.network import Network

FORMAT = 1
MAX_BYTES = 200_000_000


def save_networks(networks: Mapping[str, Network], path: Path) -> None:
    write_file(path, msgspec.json.encode({"format": FORMAT, "networks": networks}) + b"\n")


def load_networks(path: Path) -> dict[str, Network]:
    try:
        document = msgspec.json.decode(read_text(path, MAX_BYTES))
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
    if not isinstance(document, dict) or not isinstance(document.get("networks"), dict):
        raise InputError(f"{path}: holds no `networks`; write it with `tdbkt hints --out`")
    if (version := document.get("format")) != FORMAT:
        raise InputError(f"{path}: format: this release reads format {FORMAT}, not {version!r}")
    return {
        name: convert(each, Network, path, f"networks.{name}") for name, each in document["networks"].items()
    }

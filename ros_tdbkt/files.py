"""Reading the files that users write, with errors that name the file and the place."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from string import Template
from typing import Annotated, Any

import msgspec
import yaml

from ros_tdbkt.errors import InputError

MAX_DOCUMENT_BYTES = 1_000_000
MAX_NESTING, MAX_VALUES = 20, 200_000

Text = Annotated[str, msgspec.Meta(pattern=r"\S", max_length=1000)]
Positive = Annotated[float, msgspec.Meta(gt=0, le=1e9)]

PACKAGE = Path(__file__).resolve().parent
# An installed package carries config/, launch/ and the interface sources inside it; a clone has them on top.
SHARE = PACKAGE / "share" if (PACKAGE / "share").is_dir() else PACKAGE.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ros_tdbkt"


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Part of a configuration file. A misspelt key is an error, not a silent default."""


def require_slots(key: str, phrase: str, allowed: set[str], in_words: str) -> None:
    template = Template(phrase)
    if not template.is_valid() or not allowed.issuperset(template.get_identifiers()):
        raise ValueError(f"{key} can use {in_words if allowed else 'no $ names'}; write $$ for a dollar sign")


def read_text(path: Path, max_bytes: int = MAX_DOCUMENT_BYTES) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
        if len(data) > max_bytes:
            raise InputError(f"{path}: larger than the limit of {max_bytes // 1_000_000} MB")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line}: not UTF-8 text; save the file as UTF-8") from None


def write_file(path: Path, data: bytes) -> None:
    """Replaces the file whole, so that a crash leaves the old one."""
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        sync_folder(path.parent)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def require_replaceable(path: Path, load: Callable[[Path], object], kind: str) -> None:
    """A file is written over an older one of its `kind`, and over nothing else."""
    try:
        if path.exists():
            load(path)
    except InputError:
        raise InputError(f"{path}: is not {kind}, and would be lost; give another --out") from None


def sync_folder(folder: Path) -> None:
    """So that a new file's name outlives a power cut. Not every file system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_yaml(path: Path, document: dict[str, Any], remark: str) -> None:
    text = yaml.dump(
        {"format": 1, **document}, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110
    )
    write_file(path, f"# {remark}\n{text}".encode())


def read_json[T](path: Path, kind: type[T]) -> T:
    data = read_text(path).encode()
    try:
        return msgspec.json.decode(data, type=kind)
    except msgspec.DecodeError as error:
        cause = _explain(error) if data.strip() else "the file is empty"
        if place := re.fullmatch(r"(.*) \(byte (\d+)\)", cause):
            line = data.count(b"\n", 0, int(place[2])) + 1
            cause = f"line {line}: {place[1]}"
        raise InputError(f"{path}: {cause}") from None
    except RecursionError:
        raise InputError(f"{path}: nested too deeply") from None


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping in a YAML file, less its `format` version."""
    text = read_text(path)
    try:
        _limit_size(text)
        document = yaml.load(text, _Loader) or {}
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = _YAML_ADVICE.get(error.problem, error.problem)
        if ":\N{NO-BREAK SPACE}" in text:
            advice = f"{advice}; the file has a no-break space after a colon, so retype that space"
        raise InputError(f"{path}: line {line}: {advice}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path}: {str(error).splitlines()[0]}") from None
    if not isinstance(document, dict):
        raise InputError(f"{path}: expected lines of the form `key: value`")
    if (version := document.pop("format", 1)) not in (1, "1"):
        raise InputError(f"{path}: format: this release reads format 1, not {version!r}")
    return document


def convert[T](value: object, kind: type[T], path: Path | str, key: str = "") -> T:
    """`value`, found under `key` in the file, as a checked `kind`."""
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {_explain(error, key)}") from None


def read_entries[T](path: Path, section: str, kind: type[T]) -> dict[str, T]:
    """The named entries of a YAML file whose one section lists them."""
    document = read_yaml(path)
    entries = document.pop(section, None)
    if document:
        raise InputError(f"{path}: {next(iter(document))}: unknown key; indent entries under `{section}:`")
    if not isinstance(entries, dict) or not entries:
        raise InputError(f"{path}: {section}: expected at least one entry of the form `name:`")
    return {name: convert(entry, kind, path, f"{section}.{name}") for name, entry in entries.items()}


def _explain(error: Exception, key: str = "") -> str:
    cause, _, inner = str(error).partition(" - at `$")
    place = (key + inner.rstrip("`")).lstrip(".")
    if re.fullmatch(r"Expected `str( \| null)?`, got `(bool|int|float|date|datetime)`", cause):
        cause += "; put it in quotes"  # YAML takes a bare No, 3 or 2027-01-02 for something else.
    return f"{place}: {cause}" if place else cause


def _limit_size(text: str) -> None:
    """An alias counts as what it stands for. libyaml recurses in C, where a deep document would crash it."""
    anchors: list[str | None] = []  # Of the collections that are open,
    sizes = [(0, 0)]  # and the number of values in each so far, and their depth.
    named: dict[str | None, tuple[int, int]] = {}
    for event in yaml.parse(text, yaml.CSafeLoader):
        values, depth, problem = int(isinstance(event, yaml.ScalarEvent)), 0, ""
        if isinstance(event, yaml.CollectionStartEvent):
            anchors.append(event.anchor)
            sizes.append((1, 0))
        elif isinstance(event, yaml.CollectionEndEvent):
            values, depth = sizes.pop()
            depth += 1
            named[anchors.pop()] = values, depth
        elif isinstance(event, yaml.AliasEvent):
            values, depth = named.get(event.anchor, (1, 0))
            problem = f"*{event.anchor} is inside what it stands for" if event.anchor in anchors else ""
        sizes[-1] = sizes[-1][0] + values, max(sizes[-1][1], depth)
        if len(anchors) + depth > MAX_NESTING:
            problem = f"nested more than {MAX_NESTING} deep"
        elif sizes[-1][0] > MAX_VALUES:
            problem = f"more than {MAX_VALUES:,} values"
        if problem:
            assert event.start_mark
            raise ValueError(f"line {event.start_mark.line + 1}: {problem}")


class _Dumper(yaml.SafeDumper):
    def represent_sequence(
        self, tag: str, sequence: Any, flow_style: bool | None = None
    ) -> yaml.SequenceNode:
        numbers = all(isinstance(each, int | float) for each in sequence)
        return super().represent_sequence(tag, sequence, flow_style=numbers)


class _Loader(yaml.CSafeLoader):
    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except (ValueError, LookupError, AttributeError):  # PyYAML's answers to `2027-13-45` or `!!bool x`.
            problem = f"not a valid {node.tag.rpartition(':')[2]}; if it is text, put it in quotes"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from None

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        # PyYAML keeps the last of two equal keys, which would lose a copied and edited entry.
        seen = set()
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if (name := str(key.value)) in seen:
                raise yaml.MarkedYAMLError(problem=f"`{name}` appears twice", problem_mark=key.start_mark)
            seen.add(name)
            if isinstance(key, yaml.ScalarNode) and name != "<<":
                key.tag = _TEXT  # A key is a name, even `on`, `no` or `010`.
        return super().construct_mapping(node, deep)

    def construct_yaml_int(self, node: yaml.ScalarNode) -> int:
        return int(node.value) if _PADDED.match(node.value) else super().construct_yaml_int(node)


# YAML 1.1 reads 010 as 8, 09 as text, and a lone = as something that cannot be loaded.
_PADDED, _INT = re.compile(r"[-+]?0[0-9_]*[0-9]$"), "tag:yaml.org,2002:int"
_TEXT = "tag:yaml.org,2002:str"
yaml.add_implicit_resolver(_INT, _PADDED, list("-+0"), _Loader, _Dumper)
_Loader.add_constructor(_INT, _Loader.construct_yaml_int)
_Loader.add_constructor("tag:yaml.org,2002:value", lambda _, node: node.value)

_YAML_ADVICE: dict[str | None, str] = {
    "mapping values are not allowed in this context": "check the indent, and put text with a colon in quotes",
    "found character that cannot start any token": "indent with spaces, and quote a leading symbol",
}

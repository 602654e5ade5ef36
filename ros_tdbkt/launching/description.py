"""Reads the subset of ROS 2's XML launch format that this package uses, and refuses the rest."""

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import read_text

MAX_DEPTH, MAX_NODES, MAX_VALUE_CHARACTERS = 20, 100, 10_000
MAX_ELEMENTS, MAX_CHARACTERS = 5000, 1_000_000  # With every include and variable written out.

# The names that rclpy takes. It answers any other with a traceback.
_WORD = r"[A-Za-z_]\w*"
_PARAMETER = rf"({_WORD}:)?{_WORD}(\.{_WORD})*"
_TOPIC = rf"({_WORD}:)?(ros(topic|service)://)?~?/?{_WORD}(/{_WORD})*"

_ACTIONS = "arg set_env include group node"
# Each tag's required attributes, optional attributes and children.
GRAMMAR = {
    "launch": ("", "", _ACTIONS),
    "group": ("", "if unless", _ACTIONS),
    "arg": ("name", "default value description", ""),
    "set_env": ("name value", "if unless", ""),
    "include": ("file", "if unless", "arg"),
    "node": ("pkg exec", "name namespace output respawn respawn_delay on_exit if unless", "param remap"),
    "param": ("name value type", "", ""),
    "remap": ("from to", "", ""),
}


@dataclass(frozen=True)
class NodeProcess:
    package: str
    executable: str
    arguments: list[str]
    env: dict[str, str]
    respawn_delay_sec: float | None  # None: not respawned.
    ends_launch: bool


@dataclass
class _Size:
    elements: int = 0
    characters: int = 0


@dataclass
class _Scope:
    file: Path
    variables: dict[str, str]
    env: dict[str, str] = field(default_factory=dict)
    declared: set[str] = field(default_factory=set)
    depth: int = 0
    size: _Size = field(default_factory=_Size)  # Of the whole launch.

    def count(self, text: str, elements: int = 0) -> str:
        self.size.elements += elements
        self.size.characters += len(text)
        if self.size.elements > MAX_ELEMENTS or self.size.characters > MAX_CHARACTERS:
            raise InputError(
                f"{self.file}: with its includes and variables, the launch comes to more than "
                f"{MAX_ELEMENTS:,} elements or {MAX_CHARACTERS:,} characters"
            )
        return text

    def name(self, element: Element, attribute: str, pattern: str) -> str:
        if not re.fullmatch(pattern, text := self.get(element, attribute), re.ASCII):
            raise InputError(
                f"{self.file}: <{element.tag}> has the {attribute} {text!r}, which is no valid name"
            )
        return text

    def get(self, element: Element, attribute: str, default: str = "") -> str:
        text = re.sub(r"\$\(([^()]*)\)", self._substitute, element.get(attribute, default))
        if len(text) > MAX_VALUE_CHARACTERS:
            raise InputError(
                f"{self.file}: the {attribute} of <{element.tag}> is longer than "
                f"{MAX_VALUE_CHARACTERS:,} characters"
            )
        return text

    def _substitute(self, match: re.Match[str]) -> str:
        match match[1].split():
            case ["var", name] if name in self.variables:
                return self.count(self.variables[name])
            case ["dirname"]:
                return self.count(str(self.file.parent))
        raise InputError(f"{self.file}: cannot substitute {match[0]}")


def read_launch(file: Path, arguments: Mapping[str, str]) -> list[NodeProcess]:
    scope = _Scope(file.absolute(), dict(arguments))
    if len(nodes := list(islice(_include(scope), MAX_NODES + 1))) > MAX_NODES:
        raise InputError(f"{file}: more than {MAX_NODES} nodes")
    if unknown := arguments.keys() - scope.declared:
        raise InputError(f"{file}: no argument {min(unknown)!r}; it has {', '.join(sorted(scope.declared))}")
    return nodes


def _include(scope: _Scope) -> Iterator[NodeProcess]:
    try:
        root = ElementTree.fromstring(scope.count(read_text(scope.file)))
    except ElementTree.ParseError as error:
        raise InputError(f"{scope.file}: {error}") from None
    _check(root, ["launch"], scope.file, scope.depth)
    scope.count("", elements=len(list(root.iter())))
    yield from _run(root, scope)


def _check(element: Element, allowed: list[str], file: Path, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(f"{file}: groups and includes are nested more than {MAX_DEPTH} deep")
    if element.tag not in allowed:
        raise InputError(f"{file}: <{element.tag}> is not supported there; it may work with `ros2 launch`")
    required, optional, children = map(str.split, GRAMMAR[element.tag])
    if absent := set(required) - element.attrib.keys():
        raise InputError(f"{file}: <{element.tag}> needs the attribute {min(absent)}")
    if extra := element.attrib.keys() - {*required, *optional}:
        raise InputError(f"{file}: the attribute {min(extra)} of <{element.tag}> is not supported")
    for child in element:
        _check(child, children, file, depth + 1)


def _run(parent: Element, scope: _Scope) -> Iterator[NodeProcess]:
    for element in parent:
        if not _value(element, "if", scope, _truth, "true") or _value(
            element, "unless", scope, _truth, "false"
        ):
            continue
        name = scope.get(element, "name")
        match element.tag:
            case "arg":
                scope.declared.add(name)
                if name not in scope.variables:
                    if "default" not in element.attrib:
                        raise InputError(f"{scope.file}: give {name}:=VALUE ({element.get('description')})")
                    scope.variables[name] = scope.get(element, "default")
            case "set_env":
                scope.env[scope.name(element, "name", _WORD)] = scope.get(element, "value")
            case "group":
                yield from _run(element, replace(scope, variables=dict(scope.variables), env=dict(scope.env)))
            case "include":
                # As upstream, an include shares its parent's variables.
                for argument in element:
                    scope.variables[scope.get(argument, "name")] = scope.get(argument, "value")
                yield from _include(
                    replace(scope, file=Path(scope.get(element, "file")), depth=scope.depth + 1)
                )
            case "node":
                yield _node(element, scope)


def namespace_arguments(namespace: str) -> list[str]:
    if not re.fullmatch(r"(/[A-Za-z_]\w*)+|/", absolute := f"/{namespace.strip('/')}", re.ASCII):
        raise InputError(f"namespace {namespace!r} must be letters, digits and `_`, and start with a letter")
    return ["-r", f"__ns:={absolute}"]


def _node(element: Element, scope: _Scope) -> NodeProcess:
    arguments = ["--ros-args"]
    if name := scope.name(element, "name", f"({_WORD})?"):
        arguments += ["-r", f"__node:={name}"]
    if namespace := scope.get(element, "namespace").strip("/"):
        arguments += namespace_arguments(namespace)
    for child in element:
        if child.tag == "remap":
            arguments += ["-r", ":=".join(scope.name(child, end, _TOPIC) for end in ("from", "to"))]
        elif (kind := _TYPES.get(child.get("type", ""))) is None:
            raise InputError(f"{scope.file}: a parameter's type must be one of {', '.join(_TYPES)}")
        else:
            value = json.dumps(_value(child, "value", scope, kind), ensure_ascii=False)
            arguments += ["-p", f"{scope.name(child, 'name', _PARAMETER)}:={value}"]
    if (on_exit := scope.get(element, "on_exit")) not in ("", "shutdown"):
        raise InputError(f"{scope.file}: on_exit can only be shutdown")
    respawn = _value(element, "respawn", scope, _truth, "false")
    delay_sec = _value(element, "respawn_delay", scope, _seconds, "0") if respawn else None
    package, executable = scope.get(element, "pkg"), scope.get(element, "exec")
    return NodeProcess(package, executable, arguments, dict(scope.env), delay_sec, bool(on_exit))


def _value[T](
    element: Element, attribute: str, scope: _Scope, kind: Callable[[str], T], default: str = ""
) -> T:
    text = scope.get(element, attribute, default)
    try:
        return kind(text)
    except ValueError:
        raise InputError(
            f"{scope.file}: {element.get('name', attribute)} must be {_WANTED[kind]}, not {text!r}"
        ) from None


def _truth(text: str) -> bool:
    if text.lower() not in ("true", "1", "false", "0"):
        raise ValueError(text)
    return text.lower() in ("true", "1")


def _number(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def _seconds(text: str) -> float:
    if (value := _number(text)) < 0:
        raise ValueError(text)
    return value


_TYPES: dict[str, Callable[[str], object]] = {"str": str, "int": int, "float": _number, "bool": _truth}
_WANTED: dict[Callable[[str], object], str] = {
    int: "a whole number",
    _number: "a number",
    _seconds: "a number of seconds",
    _truth: "true or false",
}

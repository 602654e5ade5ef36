"""Paired conversions between the library's types and ROS messages."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import msgspec
from builtin_interfaces.msg import Time
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from ros_tdbkt import msg
from ros_tdbkt.circuit.board import Board, Part, checked
from ros_tdbkt.errors import InputError
from ros_tdbkt.events.tracing import Beliefs, Observations
from ros_tdbkt.events.types import BoardSeen, Help

if TYPE_CHECKING:
    from ros_tdbkt.vision.watcher import Sight


NS = 1_000_000_000


def stamp_to_ros(ns: int) -> Time:
    return Time(sec=ns // NS, nanosec=ns % NS)


def stamp_from_ros(stamp: Time) -> int:
    return int(stamp.sec * NS + stamp.nanosec)


def colour_topic(compressed: bool) -> tuple[Any, str]:
    """Its message type and its name."""
    return (CompressedImage, "camera/image_raw/compressed") if compressed else (Image, "camera/image_raw")


def board_to_ros(board: Board, hand: bool, header: Header) -> msg.Board:
    return msg.Board(header=header, parts=parts_to_ros(board.parts), hand=hand)


def parts_to_ros(parts: Iterable[Part]) -> list[msg.Part]:
    return [msg.Part(part=part.part, pegs=part.pegs) for part in parts]


def parts_from_ros(parts: Iterable[msg.Part]) -> tuple[Part, ...]:
    return checked(Part(part.part, tuple(part.pegs)) for part in parts).parts


def board_to_json(board: Board) -> str:
    return msgspec.json.encode(board).decode()


def board_from_json(text: str) -> Board:
    return msgspec.json.decode(text, type=Board) if text else Board(())


def answer_from_ros(response: Any) -> tuple[bool, str]:
    """From a Trigger or a Command."""
    return (
        (response.success, response.message)
        if hasattr(response, "success")
        else (response.accepted, response.reason)
    )


def config_from_ros[T](text: str, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"config: {error}") from None


def sight_to_ros(sight: "Sight", header: Header) -> msg.Board:
    board = board_to_ros(sight.reading.board, sight.reading.hand, header)
    board.hidden, board.unknown, board.spot_clear = (
        sight.reading.hidden,
        sight.reading.unknown,
        sight.spot_clear,
    )
    for part, confidence in zip(board.parts, sight.reading.confidence, strict=True):
        part.confidence = confidence
    return board


def board_from_ros(board: msg.Board, time: float) -> BoardSeen:
    parts = parts_from_ros(board.parts)
    return BoardSeen(
        time=time, parts=parts, hand=board.hand, hidden=tuple(board.hidden), unknown=tuple(board.unknown)
    )


def observations_to_ros(seen: Observations, session: str, config: str = "") -> msg.Observations:
    return msg.Observations(
        session=session,
        task=seen.task,
        step=seen.step,
        time=seen.time,
        task_time=seen.task_time,
        skills=list(seen.shown),
        shown=[msg.Observations.MISSING if shown is None else int(shown) for shown in seen.shown.values()],
        finished=seen.finished,
        helped=seen.helped,
        active=seen.active,
        guessing=seen.guessing,
        config="" if seen.step else config,
    )


def observations_from_ros(seen: msg.Observations) -> Observations:
    meanings = {1: True, 0: False, msg.Observations.MISSING: None}
    if len(seen.shown) != len(seen.skills) or not meanings.keys() >= set(seen.shown):
        raise InputError("`shown` must hold 1, 0 or -1 for each skill")
    return Observations(
        time=seen.time,
        task=seen.task,
        step=seen.step,
        task_time=seen.task_time,
        shown={skill: meanings[shown] for skill, shown in zip(seen.skills, seen.shown, strict=True)},
        finished=tuple(seen.finished),
        helped=tuple(seen.helped),
        active=seen.active,
        guessing=seen.guessing,
    )


def beliefs_to_ros(beliefs: Beliefs, session: str) -> msg.Beliefs:
    return msg.Beliefs(
        session=session,
        task=beliefs.task,
        step=beliefs.step,
        time=beliefs.time,
        skills=list(beliefs.beliefs),
        beliefs=list(beliefs.beliefs.values()),
        priors=list(beliefs.priors.values()),
    )


def beliefs_from_ros(beliefs: msg.Beliefs) -> Beliefs:
    return Beliefs(
        time=beliefs.time,
        task=beliefs.task,
        step=beliefs.step,
        beliefs=dict(zip(beliefs.skills, beliefs.beliefs, strict=True)),
        priors=dict(zip(beliefs.skills, beliefs.priors, strict=True)),
    )


def help_to_ros(help: Help, stamp: Time) -> msg.Utterance:
    urgent, after = help.kind == "warning", parts_to_ros(help.after)
    return msg.Utterance(
        stamp=stamp,
        id=help.id,
        text=help.text,
        urgent=urgent,
        kind=help.kind,
        skill=help.skill,
        part=help.part,
        after=after,
    )


def help_from_ros(said: msg.Utterance, time: float) -> Help:
    """What a listener can know of it."""
    about = {"skill": said.skill, "part": said.part, "after": parts_from_ros(said.after)}
    return Help(time=time, id=said.id, kind=said.kind, text=said.text, reason="", **about)

"""What each page may ask for. The tablet's decoder does not know the console's orders."""

import asyncio
from collections import Counter
from concurrent.futures import Future
from typing import Any, Literal

from msgspec import Struct, json

from ros_tdbkt.circuit.behaviour import Circuit
from ros_tdbkt.circuit.board import Part, checked
from ros_tdbkt.errors import InputError
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.web.bench import Answer, Bench
from ros_tdbkt.web.story import Story

_ANSWER_SEC, _ARM_ANSWER_SEC = 5.0, 20.0


class Order(Struct, tag_field="do", forbid_unknown_fields=True):
    pass


class Finish(Order, tag="finish"):
    pass


class Request(Order, tag="request"):
    pass


class Choose(Order, tag="choose"):
    question: str
    option: int


class Build(Order, tag="build"):
    parts: list[Part]
    closed: list[str] = []  # The kinds of switch that are on.
    dark: bool = False


class Command(Order, tag="command"):
    command: Literal[
        "start", "pause", "skip", "end_phase", "end", "say", "hand_over", "correct", "note", "label"
    ]
    text: str = ""


class Arm(Order, tag="arm"):
    service: Literal["enable", "stop", "restock"]


class Calibrate(Order, tag="calibrate"):
    corners: str


DECODERS: dict[str, json.Decoder[Any]] = {
    "tablet": json.Decoder(Finish | Request | Choose | Build),
    "console": json.Decoder(Command | Arm | Calibrate),
}


async def carry_out(order: Order, bench: Bench, story: Story | None) -> dict[str, Any]:
    done, remark = True, ""
    match order:
        case Finish():
            bench.finish()
        case Request():
            done, remark = await _answer(bench.command("request"))
        case Choose():
            if not (story and story.visit.asked and order.question == story.question_key):
                raise InputError("that question is over")
            done, remark = await _answer(bench.command("choose", f"{story.visit.asked.id}:{order.option}"))
        case Build():
            return _build(order, bench, story.visit.config if story else None)
        case Command():
            done, remark = await _answer(bench.command(order.command, order.text))
        case Arm():  # First the deed, since a stop must not wait for the tutor.
            done, remark = await _answer(bench.operate_arm(order.service), _ARM_ANSWER_SEC)
            remark += await _log(bench, "arm", f"{order.service}: {remark}")
        case Calibrate():
            await _answer(bench.operate_arm("stop"))
            done, remark = await _answer(bench.calibrate(order.corners))
            if done:
                remark += await _log(bench, "calibrate", remark)
    return {"done": done, "remark": remark}


async def _log(bench: Bench, command: str, text: str) -> str:
    """Returns what to tell the operator."""
    logged, why_not = await _answer(bench.command(command, text))
    return "" if logged else f" (Not in the log: {why_not}.)"


async def _answer(coming: Future[Answer], patience_sec: float = _ANSWER_SEC) -> Answer:
    try:
        return await asyncio.wait_for(asyncio.shield(asyncio.wrap_future(coming)), patience_sec)
    except TimeoutError:
        return False, "no answer came; check the devices"


def _build(order: Build, bench: Bench, config: Config | None) -> dict[str, Any]:
    """Answers with what the circuit does."""
    if not (bench.play and config):
        raise InputError("this session has no virtual board")
    board = checked(order.parts)
    for part, count in Counter(part.part for part in board.parts).items():
        if count > config.kit[part].count:
            raise InputError(f"the kit has only {config.kit[part].count} {part}")
    circuit = Circuit(board, config.kit)
    bench.show(board)
    closed, bright = (
        frozenset(circuit.find(*order.closed)) & set(circuit.switches),
        not (order.dark and board.has("RP")),
    )
    state = next(state for state in circuit.states if (state.closed, state.bright) == (closed, bright))
    return {"working": sorted(state.working), "playing": sorted(state.playing), "shorted": state.shorted}

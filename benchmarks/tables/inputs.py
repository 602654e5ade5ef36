"""Small and large inputs, from a seed."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import msgspec
import numpy as np

from ros_tdbkt.circuit.board import Board
from ros_tdbkt.circuit.layout import build, plan
from ros_tdbkt.files import read_yaml, write_yaml
from ros_tdbkt.tutor.config import SHIPPED, load_config
from ros_tdbkt.vision.camera import VirtualCamera

TDBKT = (sys.executable, "-P", "-m", "ros_tdbkt")


def run(*command: str) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def write_csv(name: str, header: str, rows: Iterator[tuple[object, ...]]) -> None:
    Path(name).write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))


def write_inputs(size: str, rng: np.random.Generator) -> None:
    large, config = size == "large", load_config()
    write_csv(
        f"{size}_observations.csv",
        "time,skill,shown,finished",
        (
            (second, skill, rng.integers(2), 0)
            for second in range(3600 if large else 60)
            for skill in list(config.skills)[: 17 if large else 3]
        ),
    )
    write_csv(
        f"{size}_answers.csv",
        "user_id,skill_name,correct",
        (
            (f"u{user}", f"s{skill}", int(rng.random() < (0.9 if turn >= learnt else 0.25)))
            for user in range(2000 if large else 20)
            for skill in rng.choice(100 if large else 5, 10 if large else 5, replace=False)
            for learnt in [rng.geometric(0.2) - 1]
            for turn in range(10)
        ),
    )
    write_csv(
        f"{size}_traces.csv",
        "user_id,problem_id,order,state,outcome",
        (
            (f"u{user}", f"p{problem}", step, " ".join(order[:step]), "goal" if step == 9 else "")
            for user in range(500 if large else 10)
            for problem in range(20 if large else 1)
            for order in [rng.permutation(list("abcdefghi"))]
            for step in range(10)
        ),
    )
    boards = [Board(tuple(build(plan(task.goal).values(), config.kit))) for task in config.tasks.values()]
    board = max(boards, key=lambda board: len(board.parts)) if large else boards[0]
    Path(f"{size}_board.json").write_bytes(msgspec.json.encode(board))
    photo = VirtualCamera(rng).capture(board)
    cv2.imwrite(f"{size}.jpg", cv2.resize(photo, (4000, 3000)) if large else photo)
    run(*TDBKT, "study", "simulate", "--participants", "40" if large else "4", "--out", f"{size}_study")


def write_long_curriculum(directory: Path, copies: int) -> None:
    tasks = read_yaml(SHIPPED / "tasks.yaml")["tasks"]
    copied = {f"{name}_{copy}": task for copy in range(copies) for name, task in tasks.items()}
    # Through JSON, so that the copies are written out and are not YAML aliases.
    write_yaml(
        directory / "tasks.yaml", {"tasks": msgspec.json.decode(msgspec.json.encode(copied))}, "Copies."
    )

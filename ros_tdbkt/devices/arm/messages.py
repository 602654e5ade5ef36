"""What passes between a link and its driver process, as lines of JSON."""

from msgspec import Struct

SILENCE_SEC = 0.5
"""The longest that anything in the chain from node to controller may be silent before the arm stops."""
CONNECT_SEC = 10.0
ROBOTIQ_PORT = 63352
TOOL_BIT_0 = 16  # Among the digital inputs, and among the outputs.


class CheckController(Struct, tag=True):
    pass


class CheckGripper(Struct, tag=True):
    pass


class TakeControl(Struct, tag=True):
    """Until this, the driver only listens."""

    fingers_free: bool  # To close and open, as a Robotiq does on activation.


class MoveTo(Struct, tag=True):
    joints: list[float]
    speed: float
    acceleration: float


class Brake(Struct, tag=True):
    pass


class Grip(Struct, tag=True):
    close: bool


class Freedrive(Struct, tag=True):
    pass


Command = CheckController | CheckGripper | TakeControl | MoveTo | Brake | Grip | Freedrive


class Status(Struct):
    joints: list[float]
    speeds: list[float]
    force: list[float]
    stopped_by: str  # What keeps the controller from running a program.
    in_control: bool
    commands_done: int
    still: bool  # The arm and its fingers.
    holding: bool  # For a gripper that cannot tell, whether it is closed.


class Report(Struct):
    status: Status | None = None
    fault: str = ""

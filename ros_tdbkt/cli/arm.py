"""`tdbkt arm`: the operator's commands during a session."""

from typing import Annotated

from typer import Argument, Typer

from ros_tdbkt.cli.options import Namespace
from ros_tdbkt.errors import InputError

app = Typer(
    help="Enable, stop or restock the arm in a running session.", no_args_is_help=True, rich_markup_mode=None
)


@app.command()
def enable(namespace: Namespace = "") -> None:
    """Confirm that the arm may move. It goes home from where it stands."""
    _call("arm/enable", namespace)


@app.command()
def stop(namespace: Namespace = "") -> None:
    """Stop and disable the arm. This takes a second or two, and is no emergency stop."""
    _call("arm/stop", namespace)


@app.command()
def restock(namespace: Namespace = "") -> None:
    """Say that every slot of the tray is full again."""
    _call("arm/restock", namespace)


@app.command()
def status(namespace: Namespace = "") -> None:
    """Say whether the arm is enabled, or why not, and what is in the tray."""
    _call("arm/status", namespace)


@app.command()
def inject(
    fault: Annotated[str, Argument(help="A fault; or `mend`, to end them; or `restock`, to fill the tray.")],
    namespace: Namespace = "",
) -> None:
    """Rehearse a fault on the simulation's stand-in controller."""
    from ros_tdbkt.sim.stand_in.server import FAULTS

    if fault not in (known := (*FAULTS, "mend", "restock")):
        raise InputError(f"{fault!r}: choose from {', '.join(known)}")
    _call(f"stand_in/{fault}", namespace)


def _call(service: str, namespace: str) -> None:
    from ros_tdbkt.launching.runner import become_node

    become_node("caller", namespace, "-p", f"service:={service}")

from ros_tdbkt.cli.options import Namespace


def run(namespace: Namespace = "") -> None:
    """Press Finish in a running session."""
    from ros_tdbkt.launching.runner import become_node

    become_node("finish_button", namespace)

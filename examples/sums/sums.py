"""Traces a learner who works 47 + 38 on paper and forgets to carry. Nothing here is about circuits."""

import rclpy
from rclpy.qos import DurabilityPolicy, QoSProfile
from ros_tdbkt.msg import Beliefs, Observations

RIGHT = {"units": "5", "carry": "1", "tens": "8"}
WRITTEN_AT_SEC = {"units": (6, "5"), "tens": (18, "7")}
SECONDS = 30


def observations(second: int) -> Observations:
    page = {skill: digit for skill, (at, digit) in WRITTEN_AT_SEC.items() if second >= at}
    return Observations(
        session="sums",
        task=1,
        step=second,
        task_time=float(second),
        skills=list(RIGHT),
        shown=[int(page.get(skill) == digit) for skill, digit in RIGHT.items()],
        finished=list(RIGHT) if second == SECONDS else [],
        active=True,
    )


def main() -> None:
    rclpy.init()
    node, answers = rclpy.create_node("sums"), list[Beliefs]()
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    node.create_subscription(Beliefs, "beliefs", answers.append, latched)
    publisher = node.create_publisher(Observations, "observations", 10)
    for second in range(SECONDS + 1):
        # Sending a step again is harmless, and covers an estimator that is still starting.
        while not (answers and answers[-1].step == second):
            publisher.publish(observations(second))
            rclpy.spin_once(node, timeout_sec=0.2)
        if second % 10 == 0:
            beliefs = zip(answers[-1].skills, answers[-1].beliefs, strict=True)
            print(f"{second:2} s:", ", ".join(f"{skill} {belief:.2f}" for skill, belief in beliefs))
    rclpy.shutdown()


if __name__ == "__main__":
    main()

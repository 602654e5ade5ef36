"""Calls one Trigger service and prints the answer, for a bench without `ros2 service call`."""

import sys

from std_srvs.srv import Trigger

from ros_tdbkt.errors import InputError
from ros_tdbkt.nodes.base import BenchNode

FIND_SEC, ANSWER_SEC = 10.0, 20.0


class Caller(BenchNode):
    def set_up(self) -> None:
        self._client = self.create_client(Trigger, self.parameter("service", "", "The service to call."))

    def run(self) -> None:
        if not self.spin_until(self._client.service_is_ready, FIND_SEC):
            raise InputError(
                f"no session with {self._client.srv_name} is running in the namespace {self.get_namespace()}"
            )
        if self.stop.is_set():
            sys.exit(1)
        answer = self._client.call_async(Trigger.Request())
        self.spin_until(answer.done, ANSWER_SEC)
        if not answer.done():
            sys.exit("No answer came.")
        print(answer.result().message)
        sys.exit(not answer.result().success)

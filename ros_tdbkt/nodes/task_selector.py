"""Picks the next task. It keeps no state.

Serves `select_task`.
"""

from ros_tdbkt.errors import InputError
from ros_tdbkt.nodes.base import BenchNode
from ros_tdbkt.srv import SelectTask
from ros_tdbkt.tutor.config import load_config
from ros_tdbkt.tutor.selection import select_task


class TaskSelector(BenchNode):
    def set_up(self) -> None:
        self._config = load_config(self.config_directory())
        self.create_service(SelectTask, "select_task", self._select)

    def _select(self, request: SelectTask.Request, response: SelectTask.Response) -> SelectTask.Response:
        beliefs = dict(zip(request.skills, request.beliefs, strict=False))
        try:
            response.task, response.rating = select_task(
                beliefs, request.remaining, request.seed, self._config
            )
        except InputError as error:
            response.error = str(error)
        return response

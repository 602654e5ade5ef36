"""Picks the next task. It keeps no state.

Serves `select_task`.
"""

from ros_tdbkt.errors import InputError
from ros_tdbkt.nodes.base import BenchNode
from ros_tdbkt.nodes.convert import config_from_ros
from ros_tdbkt.srv import SelectTask
from ros_tdbkt.tutor.config import Config, load_config
from ros_tdbkt.tutor.selection import select_task


class TaskSelector(BenchNode):
    def set_up(self) -> None:
        self._config = load_config(self.config_directory())
        self.create_service(SelectTask, "select_task", self._select)

    def _select(self, request: SelectTask.Request, response: SelectTask.Response) -> SelectTask.Response:
        beliefs = dict(zip(request.skills, request.beliefs, strict=False))
        try:
            config = config_from_ros(request.config, Config) if request.config else self._config
            response.task, response.rating = select_task(beliefs, request.remaining, request.seed, config)
        except InputError as error:
            response.error = str(error)
        return response

"""What the server says to the editor unasked: messages, questions and progress."""

import uuid
from functools import reduce
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from mtqe_plugin.errors import MtqeError, PluginError


class Editor:
    def __init__(self, server: LanguageServer) -> None:
        self.server = server
        self._said: set[str] = set()

    @property
    def encoding(self) -> str:
        return lsp.PositionEncodingKind(self.server.workspace.position_encoding or "utf-16").value

    def can(self, capability: str) -> Any:
        capabilities: Any = self.server.client_capabilities
        return reduce(lambda found, name: getattr(found, name, None), capability.split("."), capabilities)

    def say(self, message: str, kind: lsp.MessageType = lsp.MessageType.Info) -> None:
        # Editors make a link of "[text](target)" in a message, which may quote a stranger's file.
        self.server.window_show_message(lsp.ShowMessageParams(kind, f"mtqe: {message}".replace("](", "] (")))

    def say_once(self, error: MtqeError) -> None:
        # One plugin may crash with other words for each segment.
        topic = error.message.partition(" failed: ")[0] if isinstance(error, PluginError) else str(error)
        if topic not in self._said:
            self._said.add(topic)
            self.say(str(error), lsp.MessageType.Warning)

    async def confirms(self, question: str, yes: str) -> bool:
        actions = [lsp.MessageActionItem(yes), lsp.MessageActionItem("Not now")]
        try:
            answer = await self.server.window_show_message_request_async(
                lsp.ShowMessageRequestParams(lsp.MessageType.Info, f"mtqe: {question}", actions)
            )
        except JsonRpcException:
            self.say(question)
            return False
        return answer is not None and answer.title == yes


class ProgressBar:
    """Never waits for the editor, which must first agree to show it."""

    def __init__(self, editor: Editor, title: str) -> None:
        self._progress, self._title = editor.server.work_done_progress, title
        self._token = str(uuid.uuid4())
        self._has_begun = self._has_ended = False
        self._percentage = 0
        if editor.can("window.work_done_progress"):
            self._progress.create(self._token, lambda _: self._begin())

    def _begin(self) -> None:
        self._progress.begin(self._token, lsp.WorkDoneProgressBegin(title=self._title, percentage=self._percentage))
        self._has_begun = True
        if self._has_ended:
            self.end()

    def show(self, done: int, total: int, unit: str) -> None:
        percentage = 100 * done // max(total, done, 1)
        if self._has_begun and not self._has_ended and percentage != self._percentage:
            message = f"{done:,} of {total:,} {unit}"
            self._progress.report(self._token, lsp.WorkDoneProgressReport(message=message, percentage=percentage))
        self._percentage = percentage

    def end(self) -> None:
        self._has_ended = True
        if self._has_begun:
            self._progress.end(self._token, lsp.WorkDoneProgressEnd())

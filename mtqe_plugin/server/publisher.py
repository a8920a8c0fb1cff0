"""Sends the editor what has changed: diagnostics at once, and hints and the status a moment later."""

import asyncio
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from lsprotocol import types as lsp

from mtqe_plugin.errors import InputError, MtqeError, PluginError
from mtqe_plugin.server import views
from mtqe_plugin.server.editor import Editor
from mtqe_plugin.server.live import LiveFile

STATUS = "mtqe/status"

_GATHERING_SECONDS = 0.3


class Publisher:
    def __init__(
        self, editor: Editor, files: Mapping[str, LiveFile], status_of: Callable[[LiveFile], dict[str, Any]]
    ) -> None:
        self._editor, self._files, self._status_of = editor, files, status_of
        self._sent: dict[str, tuple[int | None, list[lsp.Diagnostic]]] = {}
        self._problems: dict[str, list[lsp.Diagnostic]] = {}  # with configs, glossaries and sources, by their URIs
        self._due: set[str] = set()
        self._with_status: set[str] = set()

    def now(self, file: LiveFile) -> None:
        self._send(file.uri)
        self.soon(file)

    def soon(self, file: LiveFile) -> None:
        if not self._due:
            asyncio.get_running_loop().call_later(_GATHERING_SECONDS, self._send_due)
        self._due.add(file.uri)

    def closed(self, uri: str) -> None:
        self.problems()
        self._send(uri)
        self._with_status.discard(uri)

    def problems(self) -> None:
        """Each is shown in the file that has it. Where that is not in sight, there is also one message."""
        open_uris = {file.real_path: file.uri for file in self._files.values()}
        problems: dict[str, list[lsp.Diagnostic]] = {}
        found = {str(error): (error, file) for file in self._files.values() for error in file.problems}
        for error, file in found.values():
            uri = error.path and open_uris.get(os.path.realpath(error.path))
            if file.is_current and (not uri or isinstance(error, PluginError)):
                self._editor.say_once(error)
            if error.path and error.line:
                uri = uri or Path(os.path.abspath(error.path)).as_uri()
                problems.setdefault(uri, []).append(views.problem_diagnostic(error))
        concerned, self._problems = {*problems, *self._problems}, problems
        for uri in concerned:
            self._send(uri)

    def unknown_languages(self, file: LiveFile) -> None:
        if row := next((row for row in file.rows if not row.score_key and row.job.wants_score), None):
            side = row.job.unknown_sides[0]
            advice = f"set {side}-lang in .mtqe.yaml"
            error: MtqeError = InputError(f"the {side} language is unknown, so only the rules ran; {advice}", file.path)
            self._editor.say_once(error)

    def _send(self, uri: str) -> None:
        file = self._files.get(uri)
        if file and not file.is_current:
            return
        found = views.diagnostics(file, self._editor.encoding) if file else []
        if not (file and file.faults):
            found += self._problems.get(uri, [])
        version = file.version if file and (file.is_translation or found) else None
        if self._sent.get(uri) != (version, found) and (file or found or uri in self._sent):
            self._sent[uri] = version, found
            self._editor.server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, found, version))
        if not file and not found:
            self._sent.pop(uri, None)

    def _send_due(self) -> None:
        due, self._due = self._due, set()
        files = [file for uri in due if (file := self._files.get(uri)) and file.is_current]
        files = [file for file in files if file.is_translation or file.uri in self._with_status]
        for file in files:
            self._send(file.uri)
            self._with_status.add(file.uri)
            self._editor.server.protocol.notify(STATUS, self._status_of(file))
        if files and self._editor.can("workspace.inlay_hint.refresh_support"):
            self._editor.server.workspace_inlay_hint_refresh(None)

"""What the user can do: fix, accept, and go through the review queue."""

from pathlib import Path
from typing import Any

from lsprotocol import types as lsp
from pygls.uris import to_fs_path

from mtqe_plugin.baseline import WHOLE_SEGMENT, baseline_for, editing, fingerprint
from mtqe_plugin.data import Span
from mtqe_plugin.errors import MtqeError
from mtqe_plugin.reporters.wording import counted
from mtqe_plugin.server import views
from mtqe_plugin.server.editor import Editor
from mtqe_plugin.server.fixes import safe_fix
from mtqe_plugin.server.live import LiveFile
from mtqe_plugin.server.review import worst_first
from mtqe_plugin.server.rows import Row
from mtqe_plugin.server.workspace import Workspace

ACCEPT, REOPEN, NEXT = "mtqe.accept", "mtqe.reopen", "mtqe.next"
QUEUE, PROGRESS, DOWNLOAD = "mtqe.queue", "mtqe.progress", "mtqe.download"

_MOST_SELECTED = 10


class Actions:
    """Each command takes `{"uri", "position"}`. Without one, it acts where the user last was."""

    def __init__(self, workspace: Workspace, editor: Editor) -> None:
        self._workspace, self._editor = workspace, editor
        self._cursors: dict[str, lsp.Position] = {}

    async def offered(self, uri: str, selection: lsp.Range) -> list[lsp.CodeAction]:
        self._cursors = {uri: selection.start}
        self._workspace.use(uri)
        if not (file := await self._workspace.current(uri)):
            return []
        start, end = file.buffer.offset(selection.start), file.buffer.offset(selection.end)
        rows = [row] if (row := file.row_at(start)) else file.rows_in(Span(start, end))[:_MOST_SELECTED]
        changes, actions = file.changes, []
        for row in rows:
            actions += await self._fixes(file, row)
            place = {"uri": uri, "position": file.buffer.position(row.in_target().start)}
            if row.verdict.findings:
                actions += [
                    _command("Accept this segment", ACCEPT, place),
                    _command("Go to the next doubtful segment", NEXT, place),
                ]
            elif row.verdict.accepted:
                actions.append(_command("Stop accepting this segment", REOPEN, place))
        return actions if changes == file.changes else []

    async def _fixes(self, file: LiveFile, row: Row) -> list[lsp.CodeAction]:
        actions = []
        for finding in (finding for finding in row.verdict.findings if finding.replacement is not None):
            if fix := await self._workspace.in_reading_thread(safe_fix, file.reader, file.buffer.text, row, finding):
                old = finding.spans[0].of(row.job.segment.target)
                title = f'Replace "{old}" with "{finding.replacement}"' if old else f'Insert "{finding.replacement}"'
                actions.append(
                    lsp.CodeAction(
                        title if finding.replacement else f'Remove "{old}"',
                        lsp.CodeActionKind.QuickFix,
                        list(views.underlines(file, row, finding, self._editor.encoding)),
                        is_preferred=True,
                        edit=self._edit(file, lsp.TextEdit(file.buffer.range(fix[0]), fix[1])),
                    )
                )
        return actions

    def _edit(self, file: LiveFile, edit: lsp.TextEdit) -> lsp.WorkspaceEdit:
        if not self._editor.can("workspace.workspace_edit.document_changes"):
            return lsp.WorkspaceEdit({file.uri: [edit]})
        # With its version, so that the editor refuses it once the text has moved.
        document = lsp.OptionalVersionedTextDocumentIdentifier(file.uri, file.version)
        return lsp.WorkspaceEdit(document_changes=[lsp.TextDocumentEdit(document, [edit])])

    async def run(self, command: str, place: dict[str, Any]) -> Any:
        if command == DOWNLOAD:
            return self._download()
        uri = place.get("uri") or next(
            (f.uri for f in reversed(self._workspace.files.values()) if f.is_translation), ""
        )
        file = await self._workspace.current(uri)
        if command == QUEUE:
            return [views.queue_item(file, row) for row in worst_first(file.rows)] if file else []
        if not file or not file.is_translation:
            return self._editor.say("this is no translation file.")
        if command == PROGRESS:
            return await self._progress(file)
        position = lsp.Position(**place["position"]) if place.get("position") else self._cursors.get(uri)
        row = file.row_at(file.buffer.offset(position)) if position else None
        return self._next(file, row) if command == NEXT else await self._accept(file, row, command == ACCEPT)

    def _download(self) -> None:
        if not self._workspace.scheduler.models.stopped:
            self._editor.say("no open file is waiting for a model.")
        self._workspace.scheduler.models.retry(download=True)

    async def _accept(self, file: LiveFile, row: Row | None, is_accepted: bool) -> None:
        if not row:
            return self._editor.say("put the cursor in a segment first.")
        known = self._editor.server.workspace
        folders = [Path(path) for uri in (*known.folders, known.root_uri) if uri and (path := to_fs_path(uri))]
        home = next((folder for folder in folders if file.path.is_relative_to(folder)), file.path.parent)

        codes = frozenset([WHOLE_SEGMENT, *(fault.code for fault in row.job.faults)] if is_accepted else ())

        def write() -> None:
            with editing(baseline_for(file.path, home)) as baseline:
                accepted = baseline.of(file.path)
                accepted.pop(fingerprint(row.job.segment), None)
                if is_accepted:
                    accepted.add(fingerprint(row.job.segment), codes)

        try:
            await self._workspace.in_reading_thread(write)
        except MtqeError as error:
            self._editor.say(str(error), lsp.MessageType.Error)
        else:
            # A file that does not parse just now keeps its rows.
            row.job.accepted = codes
            row.judge()
        return self._workspace.notice_changes()

    def _next(self, file: LiveFile, current: Row | None) -> lsp.Location | None:
        if not (row := file.review.next_doubtful(file.rows, current)):
            waiting = len(file.waiting)
            self._editor.say(f"no doubtful segment is left{f', but {waiting} have no score yet' if waiting else ''}.")
            return None
        where = views.queue_item(file, row)["range"]
        self._cursors = {file.uri: where.start}
        if self._editor.can("window.show_document.support"):
            # A cursor and not a selection, which the next key would replace.
            cursor = lsp.Range(where.start, where.start)
            self._editor.server.window_show_document(
                lsp.ShowDocumentParams(file.uri, take_focus=True, selection=cursor)
            )
        return lsp.Location(file.uri, where)

    async def _progress(self, file: LiveFile) -> dict[str, Any]:
        await self._workspace.measure_effort(file)
        status = self._workspace.status(file)
        self._editor.say(
            f"{status['doubtful']} doubtful and {status['resolved']} resolved; "
            f"{status['scored']} of {counted(status['segments'], 'segment')} scored; "
            f"{status['edited']} edited since opening, HTER {status['hter']:.1f}."
        )
        return status


def _command(title: str, command: str, place: dict[str, Any]) -> lsp.CodeAction:
    return lsp.CodeAction(title, lsp.CodeActionKind.QuickFix, command=lsp.Command(title, command, arguments=[place]))

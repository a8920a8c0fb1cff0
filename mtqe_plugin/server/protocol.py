"""The protocol's methods, each handed to the part that answers it."""

from pathlib import Path
from typing import Any

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from mtqe_plugin.data import Span
from mtqe_plugin.engine import Engine
from mtqe_plugin.server import actions, views
from mtqe_plugin.server.editor import Editor
from mtqe_plugin.server.workspace import Workspace
from mtqe_plugin.version import VERSION


class _Protocol(LanguageServerProtocol):
    @lsp_method(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: lsp.DidChangeTextDocumentParams) -> Any:
        """Leaves out pygls's own copy of the text; see `buffer`."""
        yield self.fm.features[lsp.TEXT_DOCUMENT_DID_CHANGE], (params,), None


def create_server(engine: Engine) -> LanguageServer:
    server = LanguageServer("mtqe", VERSION, protocol_cls=_Protocol)
    editor = Editor(server)
    workspace = Workspace(engine, editor)
    _follow_documents(server, workspace)
    _show_segments(server, workspace, editor)
    _offer_actions(server, actions.Actions(workspace, editor))
    return server


def _follow_documents(server: LanguageServer, workspace: Workspace) -> None:
    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: lsp.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        if document.uri.startswith("file:") and (path := to_fs_path(document.uri)):
            workspace.open(document.uri, Path(path), document.text, document.version)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: lsp.DidChangeTextDocumentParams) -> None:
        changes = [(getattr(change, "range", None), change.text) for change in params.content_changes]
        workspace.edit(params.text_document.uri, params.text_document.version, changes)

    @server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: lsp.DidSaveTextDocumentParams) -> None:
        workspace.scheduler.models.retry()

    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: lsp.DidCloseTextDocumentParams) -> None:
        workspace.close(params.text_document.uri)

    @server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_files(params: lsp.DidChangeWatchedFilesParams) -> None:
        workspace.notice_changes()


def _show_segments(server: LanguageServer, workspace: Workspace, editor: Editor) -> None:
    @server.feature(lsp.TEXT_DOCUMENT_HOVER)
    async def hover(params: lsp.HoverParams) -> lsp.Hover | None:
        file = await workspace.current(params.text_document.uri)
        if not file or not (row := file.row_at(file.buffer.offset(params.position))):
            return None
        kinds = editor.can("text_document.hover.content_format") or [lsp.MarkupKind.PlainText]
        return views.hover(file, row, lsp.MarkupKind(kinds[0]))

    @server.feature(lsp.TEXT_DOCUMENT_INLAY_HINT)
    async def inlay_hints(params: lsp.InlayHintParams) -> list[lsp.InlayHint]:
        if not (file := await workspace.current(params.text_document.uri)):
            return []
        rows = file.rows_in(Span(file.buffer.offset(params.range.start), file.buffer.offset(params.range.end)))
        file.look_at(rows)
        return [views.score_hint(file, row, row.verdict.score) for row in rows if row.verdict.score is not None]


def _offer_actions(server: LanguageServer, offer: actions.Actions) -> None:
    @server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
    async def code_actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        if params.context.only and lsp.CodeActionKind.QuickFix not in params.context.only:
            return []
        return await offer.offered(params.text_document.uri, params.range)

    def register(command: str) -> None:
        @server.command(command)
        async def run(*places: Any) -> Any:
            return await offer.run(command, places[0] if places else {})

    for command in (actions.ACCEPT, actions.REOPEN, actions.NEXT, actions.QUEUE, actions.PROGRESS, actions.DOWNLOAD):
        register(command)

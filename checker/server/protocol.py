"""The conversation with the editor. All of it runs on one thread, which owns the board."""

import asyncio
import gc
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcContentModified, JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from checker.files import read_source
from checker.proof.source import Source
from checker.results.result import Exit
from checker.run.finding import SUFFIXES
from checker.server.board import Board, Buffer
from checker.server.marks import Fix, Mark
from checker.server.messages import Positions, diagnostic, hover_text
from checker.server.passes import Request, Update
from checker.server.places import Place, real
from checker.server.rounds import Rounds
from checker.version import __version__

ACCEPT = "Accept these premises"
_WATCHED = f"**/*.{{{','.join(each[1:] for each in (*SUFFIXES, '.sty', '.cls', '.toml'))}}}"
_SUFFIXES = {"markdown": ".md", "python": ".py"}  # by language, for a buffer that has no file yet


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, since pygls would place a partial change wrongly after a form feed.
        super().__init__("stepcheck", __version__, text_document_sync_kind=lsp.TextDocumentSyncKind.Full)
        self.board, self.rounds = Board(), Rounds(self._post)
        self.is_shut_down = False
        self._files: dict[str, str] = {}  # by URI
        self._published: dict[str, tuple[int | None, list[lsp.Diagnostic]]] = {}
        self._lenses: object = None  # as the editor was last told to fetch them
        self._loop: asyncio.AbstractEventLoop | None = None
        self._updated = asyncio.Event()
        actions = lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix], resolve_provider=True)
        for method, handler, options in (
            (lsp.INITIALIZED, self._watch_files, None),
            (lsp.SHUTDOWN, self._shut_down, None),
            (lsp.TEXT_DOCUMENT_DID_OPEN, self._open, None),
            (lsp.TEXT_DOCUMENT_DID_CHANGE, self._change, None),
            (lsp.TEXT_DOCUMENT_DID_CLOSE, self._close, None),
            (lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._change_on_disk, None),
            (lsp.TEXT_DOCUMENT_DID_SAVE, self._save, None),
            (lsp.TEXT_DOCUMENT_HOVER, self._hover, None),
            (lsp.TEXT_DOCUMENT_CODE_LENS, self._code_lenses, None),
            (lsp.TEXT_DOCUMENT_CODE_ACTION, self._code_actions, actions),
            (lsp.CODE_ACTION_RESOLVE, self._resolve, None),
        ):
            self.feature(method, options)(partial(handler))  # pygls marks a handler, which a method cannot be

    def _can(self, *path: str) -> object:
        """The editor's capability of this name, or None."""
        found: object = self.client_capabilities
        for name in path:
            found = getattr(found, name, None)
        return found

    def _watch_files(self, _: object) -> None:
        if self._can("workspace", "did_change_watched_files", "dynamic_registration"):
            options = lsp.DidChangeWatchedFilesRegistrationOptions([lsp.FileSystemWatcher(_WATCHED)])
            watching = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self.client_register_capability(lsp.RegistrationParams([watching]))

    def _shut_down(self, _: object) -> None:
        self.is_shut_down, self._loop = True, None

    def _open(self, params: lsp.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        unsaved = f"untitled-{self.board.number}{_SUFFIXES.get(item.language_id, '.tex')}"
        self._files[item.uri] = file = real(to_fs_path(item.uri) or unsaved)
        self._submit(self.board.put(Buffer(item.uri, Source(file, item.text), item.version)))

    def _change(self, params: lsp.DidChangeTextDocumentParams) -> None:
        uri, version = params.text_document.uri, params.text_document.version
        if uri in self._files:
            source = Source(self._files[uri], self.workspace.get_text_document(uri).source)
            self._submit(self.board.put(Buffer(uri, source, version)))

    def _close(self, params: lsp.DidCloseTextDocumentParams) -> None:
        if file := self._files.pop(uri := params.text_document.uri, None):
            self._published.pop(uri, None)
            self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))
            self._submit(self.board.close(file))

    def _change_on_disk(self, params: lsp.DidChangeWatchedFilesParams) -> None:
        if any(real(to_fs_path(each.uri) or "") not in self.board.buffers for each in params.changes):
            self._submit(self.board.changed())

    def _save(self, _: object) -> None:
        """An editor that does not watch files has the others read again now."""
        if self.board.is_settled and not self._can("workspace", "did_change_watched_files", "dynamic_registration"):
            self._submit(self.board.changed())

    def _submit(self, request: Request) -> None:
        self._loop = asyncio.get_running_loop()
        self.rounds.submit(request)

    def _post(self, number: int, update: Update | None) -> None:
        """For the thread that checks."""
        if loop := self._loop:
            with suppress(RuntimeError):  # the editor has gone
                loop.call_soon_threadsafe(self._apply, number, update)

    def _apply(self, number: int, update: Update | None) -> None:
        if number != self.board.number or self.is_shut_down:
            return
        if update:
            self.board.apply(update)
        self.board.is_settled = update is None
        answered = {place.file for place in update.places} if update and update.is_verdict else ()
        for file, buffer in self.board.buffers.items():
            self._publish(buffer, is_answered=file in answered)
        lenses = [each.title for each in self.board.lenses], [it.is_confirmed for it in self.board.buffers.values()]
        if lenses != self._lenses and self._can("workspace", "code_lens", "refresh_support"):
            self._lenses = lenses
            self.workspace_code_lens_refresh(None)
        self._updated.set()
        self._updated.clear()

    def _publish(self, buffer: Buffer, *, is_answered: bool) -> None:
        """Whenever they differ, and once for each version."""
        positions = self._positions(buffer.source)
        found = [diagnostic(mark, positions) for mark in self.board.marks_in(buffer.source.file) if mark.level]
        version, last = self._published.get(buffer.uri, (None, []))
        if found != last or (is_answered and version != buffer.version):
            self._published[buffer.uri] = buffer.version if is_answered else version, found
            self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(buffer.uri, found, buffer.version))

    def _positions(self, source: Source) -> Positions:
        return Positions(source, self.workspace.position_codec)

    async def _buffer(self, uri: str, is_ready: Callable[[Buffer], object]) -> Buffer | None:
        """Once it is ready, or nothing more will come."""
        while (buffer := self.board.buffers.get(self._files.get(uri, ""))) and not self.board.is_settled:
            if is_ready(buffer):
                break
            await self._updated.wait()
        return buffer

    def _marks_at(self, buffer: Buffer, range: lsp.Range) -> list[Mark]:
        return self.board.marks_at(self._positions(buffer.source).place(range))

    async def _hover(self, params: lsp.HoverParams) -> lsp.Hover | None:
        at = lsp.Range(params.position, params.position)
        buffer = await self._buffer(params.text_document.uri, lambda it: it.is_confirmed or self._marks_at(it, at))
        if not buffer or not (marks := self._marks_at(buffer, at)):
            return None
        formats = self._can("text_document", "hover", "content_format")
        is_markdown = isinstance(formats, list | tuple) and lsp.MarkupKind.Markdown in formats
        positions, own = self._positions(buffer.source), [each for each in marks if each.place == marks[0].place]
        return lsp.Hover(hover_text(own, positions, is_markdown=is_markdown), positions.range(marks[0].extent))

    async def _code_lenses(self, params: lsp.CodeLensParams) -> list[lsp.CodeLens]:
        """An editor that cannot be told to ask again waits for the last word."""
        can_refresh = self._can("workspace", "code_lens", "refresh_support")
        if not (buffer := await self._buffer(params.text_document.uri, lambda _: can_refresh)):
            return []
        range_of, pending = self._positions(buffer.source).range, "" if buffer.is_confirmed else " …"
        lenses = sorted(
            (it for it in self.board.lenses if it.place.file == buffer.source.file), key=lambda it: it.place.start
        )
        return [
            lsp.CodeLens(range_of(each.place), lsp.Command(f"stepcheck: {each.title}{pending}", "")) for each in lenses
        ]

    async def _code_actions(self, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        def is_ready(buffer: Buffer) -> bool:
            marks = self._marks_at(buffer, params.range)
            return (buffer.is_confirmed or bool(marks)) and not any(each.lacks_advice for each in marks)

        only = params.context.only
        if only and not any(lsp.CodeActionKind.QuickFix.startswith(kind) for kind in only):
            return []
        if not (buffer := await self._buffer(params.text_document.uri, is_ready)):
            return []
        marks, positions = self._marks_at(buffer, params.range), self._positions(buffer.source)
        actions: list[lsp.CodeAction] = []
        for mark in marks:
            for fix in mark.advice.fixes if mark.advice else ():
                action = lsp.CodeAction(fix.title, lsp.CodeActionKind.QuickFix, [diagnostic(mark, positions)])
                action.edit, action.is_preferred = self._edit(fix), not actions
                if all(each.edit != action.edit for each in actions):
                    actions.append(action)
        if step := next((mark.place for mark in marks if mark.is_conditional), None):
            action = lsp.CodeAction(ACCEPT, lsp.CodeActionKind.QuickFix)
            action.data = [buffer.uri, buffer.version, step.start, step.end]
            later = self._can("text_document", "code_action", "resolve_support", "properties")
            with suppress(JsonRpcException):
                actions.append(
                    action if isinstance(later, list | tuple) and "edit" in later else await self._resolve(action)
                )
        return actions

    async def _resolve(self, action: lsp.CodeAction) -> lsp.CodeAction:
        """Directives are drafted only when they are wanted, since each draft is tried out."""
        if action.edit or not action.data:
            return action
        uri, version, start, end = action.data
        buffer, number = self.board.buffers.get(self._files.get(uri, "")), self.board.number
        if buffer is None or buffer.version != version:
            raise JsonRpcContentModified
        step = Place(buffer.source.file, start, end)
        fix = await asyncio.wrap_future(self.rounds.accept(step, self.board.marks_in(step.file)))
        if number != self.board.number:
            raise JsonRpcContentModified
        if fix is None:
            raise JsonRpcException("these premises cannot be written as directives", lsp.LSPErrorCodes.RequestFailed)
        action.edit = self._edit(fix)
        return action

    def _edit(self, fix: Fix) -> lsp.WorkspaceEdit:
        changes: dict[str, list[lsp.TextEdit]] = {}
        for place, new in fix.edits:
            if buffer := self.board.buffers.get(place.file):
                uri, source = buffer.uri, buffer.source
            else:  # an editor that opens the file drops its byte order mark
                uri, source = Path(place.file).as_uri(), read_source(place.file)
                if source.text.startswith("\ufeff"):
                    source, place = (
                        Source(source.file, source.text[1:]),
                        replace(place, start=place.start - 1, end=place.end - 1),
                    )
            changes.setdefault(uri, []).append(lsp.TextEdit(self._positions(source).range(place), new))
        return lsp.WorkspaceEdit(changes)


def serve() -> Exit:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the replies
    requests = os.fdopen(os.dup(0), "rb")  # a thread may still wait on it at exit, when `sys.stdin` is closed
    sys.setswitchinterval(0.001)  # so that an edit is noticed at once during a long reading
    server = Server()

    def talk() -> None:
        try:
            server.start_io(requests, replies)
        finally:
            server.rounds.stop()

    gc.freeze()
    threading.Thread(target=talk, daemon=True).start()
    server.rounds.run()
    return Exit.AS_DECLARED if server.is_shut_down else Exit.FAILED

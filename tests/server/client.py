"""An editor for the tests and the benchmark: pygls's client, talking to `stepcheck server` in a process of its own."""

import asyncio
import re
import sys
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

HANG = 600  # seconds; only a server that never answers takes so long


class Editor:
    def __init__(self, folder, *, resolves=False, encoding=None):
        self.folder, self.loop = Path(folder), asyncio.new_event_loop()
        self.texts, self.versions = {}, {}
        self.published = []  # every notification of diagnostics
        self.client, self._news = LanguageClient("tests", "1"), asyncio.Event()

        @self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            self.published.append(params)
            self._news.set()

        self.wait(self.client.start_io(sys.executable, "-m", "checker", "server", cwd=folder))
        self.process = self.client._server
        resolving = lsp.ClientCodeActionResolveOptions(["edit"]) if resolves else None
        can = lsp.TextDocumentClientCapabilities(
            hover=lsp.HoverClientCapabilities(content_format=[lsp.MarkupKind.Markdown]),
            code_action=lsp.CodeActionClientCapabilities(resolve_support=resolving),
        )
        general = lsp.GeneralClientCapabilities(position_encodings=[encoding] if encoding else None)
        start = lsp.InitializeParams(lsp.ClientCapabilities(text_document=can, general=general))
        self.ask(lsp.INITIALIZE, start)
        self.tell(lsp.INITIALIZED, lsp.InitializedParams())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            if self.process.returncode is None:
                self.ask(lsp.SHUTDOWN, None)
                self.tell(lsp.EXIT, None)
            self.wait(self.client.stop())
        finally:
            if self.process.returncode is None:
                self.process.kill()
            self.loop.close()

    def wait(self, awaitable):
        return self.loop.run_until_complete(asyncio.wait_for(awaitable, HANG))

    def ask(self, method, params):
        async def asked():
            return await self.client.protocol.send_request_async(method, params)

        return self.wait(asked())

    def tell(self, method, params):
        async def told():
            self.client.protocol.notify(method, params)
            await self.process.stdin.drain()

        self.wait(told())

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def document(self, name):
        return lsp.TextDocumentIdentifier(self.uri(name))

    def open(self, name, text=None):
        self.texts[name] = (self.folder / name).read_bytes().decode() if text is None else text
        self.versions[name] = self.versions.get(name, 0) + 1
        item = lsp.TextDocumentItem(self.uri(name), "latex", self.versions[name], self.texts[name])
        self.tell(lsp.TEXT_DOCUMENT_DID_OPEN, lsp.DidOpenTextDocumentParams(item))

    def close(self, name):
        self.tell(lsp.TEXT_DOCUMENT_DID_CLOSE, lsp.DidCloseTextDocumentParams(self.document(name)))

    def type(self, name, text):
        self.texts[name], self.versions[name] = text, self.versions[name] + 1
        which = lsp.VersionedTextDocumentIdentifier(self.versions[name], self.uri(name))
        change = lsp.TextDocumentContentChangeWholeDocument(text)
        self.tell(lsp.TEXT_DOCUMENT_DID_CHANGE, lsp.DidChangeTextDocumentParams(which, [change]))

    def replace(self, name, old, new):
        assert old in self.texts[name]
        self.type(name, self.texts[name].replace(old, new, 1))

    def first_answer(self, name):
        """The first diagnostics that are published for the present version."""
        wanted = (self.uri(name), self.versions[name])
        while not (found := [each for each in self.published if (each.uri, each.version) == wanted]):
            self._news.clear()
            self.wait(self._news.wait())
        return list(found[0].diagnostics)

    def lenses(self, name):
        """This editor cannot be told to ask again, so the answer comes when all the checking is done."""
        found = self.ask(lsp.TEXT_DOCUMENT_CODE_LENS, lsp.CodeLensParams(self.document(name)))
        return [(each.range.start.line, each.command.title.removeprefix("stepcheck: ")) for each in found]

    def diagnostics(self, name):
        self.lenses(name)
        return next((list(it.diagnostics) for it in reversed(self.published) if it.uri == self.uri(name)), [])

    def position(self, name, text):
        lines = re.split(r"\r\n?|\n", self.texts[name][: self.texts[name].index(text)])
        return lsp.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)

    def offset(self, name, position):
        text = self.texts[name]
        start = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))][position.line]
        return start + len(text[start:].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le"))

    def text_in(self, name, range):
        return self.texts[name][self.offset(name, range.start) : self.offset(name, range.end)]

    def hover(self, name, text):
        found = self.ask(lsp.TEXT_DOCUMENT_HOVER, lsp.HoverParams(self.document(name), self.position(name, text)))
        return found and found.contents.value

    def actions(self, name, text):
        at = lsp.Range(self.position(name, text), self.position(name, text))
        params = lsp.CodeActionParams(self.document(name), at, lsp.CodeActionContext([]))
        return self.ask(lsp.TEXT_DOCUMENT_CODE_ACTION, params)

    def apply(self, name, action):
        action = action if action.edit else self.ask(lsp.CODE_ACTION_RESOLVE, action)
        text = self.texts[name]
        for edit in sorted(action.edit.changes[self.uri(name)], key=lambda each: each.range.start)[::-1]:
            start, end = self.offset(name, edit.range.start), self.offset(name, edit.range.end)
            text = text[:start] + edit.new_text + text[end:]
        self.type(name, text)

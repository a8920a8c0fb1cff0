"""A small editor: it starts `mtqe lsp`, and keeps all that the server says."""

import json
import os
import queue
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def position_of(text, offset, encoding):
    codec, unit = CODECS[encoding]
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode(codec)) // unit}


def offset_of(text, position, encoding):
    codec, unit = CODECS[encoding]
    start = [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", text)), len(text)][position["line"]]
    return start + len(text[start:].encode(codec)[: position["character"] * unit].decode(codec))


class Client:
    def __init__(self, *options, encoding="utf-16", answer=None, environment=None):
        """`answer` is the index of the button to press when the server asks."""
        self.encoding, self._answer = encoding, answer
        self.texts, self.versions, self.published, self.received = {}, {}, {}, []
        self._incoming, self._requests = queue.Queue(), 0
        self.process = subprocess.Popen(
            [sys.executable, "-m", "mtqe_plugin", "lsp", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | (environment or {}),
        )
        threading.Thread(target=self._listen, daemon=True).start()
        capabilities = {
            "general": {"positionEncodings": [encoding]},
            "window": {"workDoneProgress": True, "showDocument": {"support": True}},
            "textDocument": {"hover": {"contentFormat": ["markdown"]}},
        }
        self.request("initialize", processId=None, rootUri=Path.cwd().as_uri(), capabilities=capabilities)
        self.notify("initialized")

    def stop(self):
        self.request("shutdown")
        self.notify("exit")
        with self.process:
            return self.process.wait(30)

    def _listen(self):
        while header := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            self._incoming.put(json.loads(self.process.stdout.read(int(header.split()[1]))))

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method, **params):
        self._send(method=method, **({"params": params} if params or method == "initialized" else {}))

    def request(self, method, **params):
        self._requests = number = self._requests + 1
        self._send(id=number, method=method, **({"params": params} if params else {}))
        response = self.wait(lambda: next((m for m in self.received[-1:] if m.get("id") == number), None))
        assert "error" not in response, response
        return response.get("result")

    def wait(self, condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            try:
                self._take(self._incoming.get(timeout=0.05))
            except queue.Empty:
                assert time.monotonic() < deadline, f"waited in vain, with {self.published}"
        return result

    def _take(self, message):
        self.received.append(message)
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        elif "method" in message and "id" in message:
            answer = {"success": True} if message["method"] == "window/showDocument" else None
            if self._answer is not None and "actions" in message.get("params", {}):
                answer = message["params"]["actions"][self._answer]
            self._send(id=message["id"], result=answer)

    def said(self, method):
        return [message["params"] for message in self.received if message.get("method") == method]

    def open(self, path, text=None):
        uri = Path(path).absolute().as_uri()
        self.texts[uri], self.versions[uri] = Path(path).read_bytes().decode() if text is None else text, 1
        self.notify(
            "textDocument/didOpen", textDocument={"uri": uri, "languageId": "", "version": 1, "text": self.texts[uri]}
        )
        return uri

    def replace(self, uri, old, new):
        start = self.texts[uri].index(old)
        self.change(uri, {"start": self.position(uri, start), "end": self.position(uri, start + len(old))}, new)

    def change(self, uri, where, new):
        start, end = self.offsets(uri, where)
        self.texts[uri] = self.texts[uri][:start] + new + self.texts[uri][end:]
        self.send_change(uri, where, new)

    def send_change(self, uri, where, new):
        self.versions[uri] += 1
        document = {"uri": uri, "version": self.versions[uri]}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"range": where, "text": new}])

    def position(self, uri, offset):
        return position_of(self.texts[uri], offset, self.encoding)

    def at(self, uri, text):
        return self.position(uri, self.texts[uri].index(text))

    def offsets(self, uri, where):
        return [offset_of(self.texts[uri], where[side], self.encoding) for side in ("start", "end")]

    def text_in(self, uri, where):
        return self.texts[uri][slice(*self.offsets(uri, where))]

    def diagnostics(self, uri):
        """None until they are for the latest text."""
        published = self.published.get(uri)
        is_current = published and published.get("version", self.versions.get(uri)) == self.versions.get(uri)
        return published["diagnostics"] if is_current else None

    def expect(self, uri, *underlines):
        """Waits for just these pairs of a code and the text under it."""

        def shown():
            found = self.diagnostics(uri)
            return found is not None and [(d["code"], self.text_in(uri, d["range"])) for d in found] == [*underlines]

        self.wait(shown)
        return self.diagnostics(uri)

    def actions(self, uri, text):
        where = {"start": self.at(uri, text), "end": self.at(uri, text)}
        found = self.request(
            "textDocument/codeAction", textDocument={"uri": uri}, range=where, context={"diagnostics": []}
        )
        return {action["title"]: action for action in found}

    def command(self, name, **place):
        return self.request("workspace/executeCommand", command=name, arguments=[place] if place else [])

"""An editor as the language server sees it. It shares no code with the server, so that it checks its counting."""

import json
import queue
import re
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

PATIENCE = 60
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def path_of(uri):
    return Path(url2pathname(urlsplit(uri).path))


class Editor:
    def __init__(self, *options, encoding="utf-16"):
        command = [sys.executable, "-m", "linkcbr", "lsp", *options]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.texts, self.versions, self.published, self.messages, self.logs = {}, {}, {}, [], []
        self.takes_edits = True
        self._codec, self._unit = CODECS[encoding]
        self._incoming, self._answers, self._count = queue.Queue(), {}, 0
        threading.Thread(target=self._read, daemon=True).start()
        workspace = {"applyEdit": True, "fileOperations": {"willRename": True}}
        capabilities = {"general": {"positionEncodings": [encoding]}, "workspace": workspace}
        self.capabilities = self.request("initialize", processId=None, capabilities=capabilities)["capabilities"]
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            if self.process.poll() is None:
                self.request("shutdown")
                self.notify("exit")
            self.process.wait(10)
        finally:
            self.process.kill()
            self.process.stdin.close()

    # What an author does

    def open(self, path, text=None):
        self.texts[path] = path.read_bytes().decode() if text is None else text
        self.versions[path] = 1
        document = {"uri": path.as_uri(), "languageId": "markdown", "version": 1, "text": self.texts[path]}
        self.notify("textDocument/didOpen", textDocument=document)

    def type(self, path, text):
        """`text` is the whole file's."""
        self.texts[path], self.versions[path] = text, self.versions[path] + 1
        document = {"uri": path.as_uri(), "version": self.versions[path]}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def save(self, path):
        path.write_bytes(self.texts[path].encode())
        self.notify("textDocument/didSave", textDocument={"uri": path.as_uri()})

    def close(self, path):
        del self.texts[path]
        self.notify("textDocument/didClose", textDocument={"uri": path.as_uri()})

    def at(self, method, path, words, **more):
        """Ask with the cursor after the first `words` in the file."""
        position = self.position(path, self.texts[path].index(words) + len(words))
        return self.request(f"textDocument/{method}", textDocument={"uri": path.as_uri()}, position=position, **more)

    def complete(self, path, text):
        """The items, for a cursor at the ‸ of `text`."""
        self.type(path, text.replace("‸", ""))
        found = self.at("completion", path, text.partition("‸")[0])
        return found["items"] if found else []

    def actions(self, path, words, select=False, **context):
        """By their titles, with the cursor at the start of `words` or with them selected."""
        start = self.texts[path].index(words)
        where = {"start": self.position(path, start), "end": self.position(path, start + select * len(words))}
        context = {"diagnostics": [], **context}
        found = self.request(
            "textDocument/codeAction", textDocument={"uri": path.as_uri()}, range=where, context=context
        )
        return {action["title"]: action for action in found}

    def choose(self, actions, title):
        action = next(action for name, action in actions.items() if name.startswith(title))
        self.request("workspace/executeCommand", **{key: action["command"][key] for key in ("command", "arguments")})

    def rename(self, old, new):
        self.apply(self.request("workspace/willRenameFiles", files=[{"oldUri": old.as_uri(), "newUri": new.as_uri()}]))
        new.parent.mkdir(parents=True, exist_ok=True)
        old.rename(new)

    # What an author sees

    def diagnostics(self, path, test=lambda marks: True):
        """The first for the file's present text that pass `test`."""

        def are_there():
            found = self.published.get(path, {})
            return found.get("version") == self.versions[path] and test(found["diagnostics"])

        self.wait(are_there)
        return self.published[path]["diagnostics"]

    def marked(self, path, *expected):
        """Waits until just these texts have diagnostics, and returns those."""
        return self.diagnostics(
            path, lambda marks: sorted(self.text_in(path, m["range"]) for m in marks) == sorted(expected)
        )

    def text_of(self, path):
        return self.texts[path] if path in self.texts else path.read_bytes().decode()

    def text_in(self, path, where):
        return self.text_of(path)[self.offset(path, where["start"]) : self.offset(path, where["end"])]

    def position(self, path, offset):
        lines = re.split(r"\r\n|\r|\n", self.texts[path][:offset])
        return {"line": len(lines) - 1, "character": len(lines[-1].encode(self._codec)) // self._unit}

    def offset(self, path, position):
        text = self.text_of(path)
        start = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text))][position["line"]]
        return start + len(text[start:].encode(self._codec)[: position["character"] * self._unit].decode(self._codec))

    def edited(self, path, edits):
        text = self.text_of(path)
        for edit in reversed(edits):
            start, end = (self.offset(path, edit["range"][side]) for side in ("start", "end"))
            text = text[:start] + edit["newText"] + text[end:]
        return text

    def apply(self, edit):
        for change in edit["documentChanges"] if edit else ():
            path = path_of(change["textDocument"]["uri"])
            if path in self.texts:
                assert change["textDocument"]["version"] == self.versions[path]
                self.type(path, self.edited(path, change["edits"]))
            else:
                path.write_bytes(self.edited(path, change["edits"]).encode())

    # The protocol

    def notify(self, method, **params):
        self._send(method=method, **({} if method == "exit" else {"params": params}))

    def request(self, method, **params):
        self._count = number = self._count + 1
        self._send(id=number, method=method, **({"params": params} if params else {}))
        self.wait(lambda: number in self._answers)
        answer = self._answers.pop(number)
        assert "error" not in answer, answer
        return answer.get("result")

    def wait(self, is_done):
        while not is_done():
            try:
                message = self._incoming.get(timeout=PATIENCE)
            except queue.Empty:
                message = None
            assert message, f"the server is silent after {self.published}, {self.messages} and {self.logs}"
            self._take(message)

    def _take(self, message):
        params = message.get("params")
        match message.get("method"):
            case None:
                self._answers[message["id"]] = message
            case "textDocument/publishDiagnostics":
                self.published[path_of(params["uri"])] = params
            case "window/showMessage":
                self.messages.append(params["message"])
            case "window/logMessage":
                self.logs.append(params["message"])
            case "workspace/applyEdit":
                self.apply(params["edit"] if self.takes_edits else None)
                self._send(id=message["id"], result={"applied": self.takes_edits})

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def _read(self):
        with self.process.stdout as output:
            while line := output.readline():
                if line.startswith(b"Content-Length:"):
                    length = int(line.split()[1])
                elif line == b"\r\n":
                    self._incoming.put(json.loads(output.read(length)))
        self._incoming.put(None)

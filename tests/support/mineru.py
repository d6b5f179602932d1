"""A stand-in for MinerU's API v4, written from its documentation."""

import io
import json
import zipfile

from support.server import Reply

TOKEN = "secret-token-4711"
ARTICLE = "# From MinerU\n\nThe article that only MinerU could read.\n\n![](images/a.png)\n"


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def envelope(data=None, code=0, msg="ok"):
    return json.dumps({"code": code, "msg": msg, "trace_id": "t", "data": data})


class MinerU:
    """`api` takes the token; `storage` is the other host, which holds uploads and results."""

    def __init__(self, serve):
        self.storage = serve({"/result.zip": zipped({"full.md": ARTICLE, "images/a.png": b"png"}), "/upload": ""})
        self.zip_url = self.storage.url("/result.zip")
        self.states = ["pending", "running", "done"]
        answers = {
            "/extract/task": lambda: {"task_id": "task-1"},
            "/extract/task/task-1": self._task,
            "/file-urls/batch": lambda: {"batch_id": "batch-1", "file_urls": [self.storage.url("/upload")]},
            "/extract-results/batch/batch-1": lambda: {"extract_result": [self._task()]},
        }
        self.api = serve({f"/api/v4{path}": _with_token(answer) for path, answer in answers.items()})
        self.env = {"MINERU_TOKEN": TOKEN, "MINERU_API_BASE": self.api.origin}

    @property
    def submitted(self):
        return [json.loads(request.body) for request in self.api.seen if request.method == "POST"]

    def _task(self):
        state = self.states.pop(0) if len(self.states) > 1 else self.states[0]
        return {
            "state": state,
            "err_msg": "the page is gone" * (state == "failed"),
            "full_zip_url": self.zip_url * (state == "done"),
        }


def _with_token(answer):
    def reply(handler):
        if handler.headers.get("Authorization") != f"Bearer {TOKEN}":
            return Reply(json.dumps({"success": False, "msgCode": "A0202", "msg": "user authenticate failed"}), 401)
        return envelope(answer())

    return reply

"""Hugging Face's hub, with one model."""

import hashlib

from tests.fakes.http import Response, StandIn

COMMIT = "c" * 40


class Hub(StandIn):
    def __init__(self, name, folder):
        self.name, self.files = name, {file.name: file.read_bytes() for file in folder.iterdir()}
        super().__init__()

    def reset(self):
        self.on_download = None

    def respond(self, request):
        if request.path.startswith(f"/api/models/{self.name}/tree/"):
            return Response(
                [{"type": "file", "path": name, "size": len(data), "oid": name} for name, data in self.files.items()]
            )
        if request.path.startswith(f"/api/models/{self.name}"):
            return Response({"id": self.name, "sha": COMMIT, "siblings": [{"rfilename": name} for name in self.files]})
        if request.path.startswith(f"/{self.name}/resolve/"):
            content = self.files[name := request.path.rpartition("/")[2]]
            if request.method == "GET" and self.on_download:
                self.on_download(name)
            return Response(content, headers={"X-Repo-Commit": COMMIT, "ETag": hashlib.sha256(content).hexdigest()})
        return Response({"error": "Repository not found"}, 404, {"X-Error-Code": "RepoNotFound"})

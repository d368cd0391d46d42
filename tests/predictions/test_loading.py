import hashlib
import json
import os
import shutil
import threading
import weakref
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest
import torch

from predictions.engine import files
from predictions.engine.model import load
from studies.errors import Refusal
from tests import servers
from tests.predictions import factories

OLD, NEW = "a" * 40, "b" * 40
UNWANTED = ["tf_model.h5", "flax_model.msgpack", "onnx/model.onnx", "pytorch_model.bin", "code.py"]


@pytest.fixture
def folder(tiny_folder, tmp_path):
    return shutil.copytree(tiny_folder, tmp_path / "model")


class Hub(BaseHTTPRequestHandler):
    """Serves one model, `lab/tiny`, as the Hugging Face hub does."""

    def do_HEAD(self):
        hub = self.server
        hub.requests.append((self.command, self.path))
        path = self.path.partition("?")[0]
        commit = OLD if OLD in path else hub.head
        name = path.rpartition("/")[2]
        if "lab/tiny" not in path or name == hub.withheld:
            status, body = 403, b""
        elif path.startswith("/api/"):
            names = [file.name for file in hub.folder.iterdir()] + UNWANTED
            details = {"id": "lab/tiny", "sha": commit}
            details["siblings"] = [{"rfilename": name} for name in names]
            status, body = 200, json.dumps(details).encode()
        else:
            status, body = 200, (hub.folder / name).read_bytes()
        self.send_response(status)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


def use_hub(monkeypatch, port, cache):
    address = f"http://127.0.0.1:{port}"
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", address)
    monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", address)
    monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(cache))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.head, server.withheld, server.requests = folder, OLD, None, []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        use_hub(monkeypatch, server.server_port, tmp_path / "cache")
        yield server
        server.shutdown()


def test_only_needed_files_are_downloaded_and_only_once(hub):
    assert load("lab/tiny").revision == OLD
    fetched = {path.rpartition("/")[2] for _, path in hub.requests if "/resolve/" in path}
    assert fetched == {"config.json", "model.safetensors", "tokenizer_config.json", "vocab.txt"}
    hub.requests.clear()
    assert files.locate("lab/tiny")[1] == files.locate("lab/tiny", OLD)[1] == OLD
    assert not hub.requests


def test_a_new_worker_gets_the_pinned_revision_not_the_latest(hub):
    hub.head = NEW
    assert load("lab/tiny").revision == NEW
    assert load("lab/tiny", OLD).revision == OLD


@pytest.mark.parametrize("withheld", ["model.safetensors", "vocab.txt"])
def test_a_broken_download_goes_on_when_retried(hub, withheld):
    hub.withheld = withheld
    with pytest.raises(Refusal, match="cannot be downloaded"):
        load("lab/tiny")
    hub.withheld = None
    assert load("lab/tiny").revision == OLD


def test_a_model_that_cannot_be_had_is_refused_with_the_cause(hub, monkeypatch, tmp_path):
    with pytest.raises(Refusal, match=r"“lab/private” cannot be downloaded: .* 403"):
        load("lab/private")
    with pytest.raises(Refusal, match="no folder on the worker's machine"):
        load(str(tmp_path / "absent"))
    use_hub(monkeypatch, servers.free_port(), tmp_path / "cache")
    with pytest.raises(Refusal, match="Check the worker's connection"):
        load("lab/tiny")


def test_a_worker_keeps_one_model(folder, tiny_folder):
    first = load(str(folder))
    assert load(str(folder)) is load(str(folder), first.revision) is first
    weights = weakref.ref(first.network.embeddings)
    del first
    load(str(tiny_folder))
    assert weights() is None


def test_a_folder_that_changed_is_another_revision(folder, tiny_folder):
    revision = load(str(folder)).revision
    assert load(str(tiny_folder)).revision == revision
    factories.tiny_model(folder, num_hidden_layers=2)
    assert load(str(folder)).revision != revision
    with pytest.raises(Refusal, match="not those that this run began with"):
        load(str(folder), revision)


@pytest.mark.parametrize("lost", ["config.json", "vocab.txt", "model.safetensors"])
def test_a_folder_that_lacks_a_file_is_refused(folder, lost):
    (folder / lost).unlink()
    with pytest.raises(Refusal, match="not a whole model"):
        load(str(folder))


def test_a_model_without_its_head_is_refused(folder):
    factories.tiny_network("bert", 500).base_model.save_pretrained(folder)
    with pytest.raises(Refusal, match="predictions would be random"):
        load(str(folder))


def test_another_models_tokenizer_is_refused(folder):
    factories.tiny_network("bert", 50).save_pretrained(folder)
    with pytest.raises(Refusal, match="not this model's"):
        load(str(folder))


def test_a_models_own_code_is_never_run(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    auto_map = {"AutoConfig": "own.Config", "AutoModelForMaskedLM": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": auto_map}))
    with pytest.raises(Refusal, match="cannot be loaded"):
        load(str(folder))
    assert not (folder / "ran").exists()


def test_a_bin_file_is_read_as_weights_only(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    folder = factories.tiny_umberto(tmp_path)
    torch.save({"weight": MakesFolder()}, folder / "pytorch_model.bin")
    with pytest.raises(Refusal, match="cannot be loaded"):
        load(str(folder))
    assert not (tmp_path / "ran").exists()

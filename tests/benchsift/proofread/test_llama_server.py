"""Against a real llama-server, with a model that is far too small: SmolLM2-135M-Instruct."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import closing

import httpx
import jsonschema
import pytest

from benchsift.proofread.asking.server import Server

PROGRAM, MODEL = shutil.which("llama-server"), os.environ.get("BENCHSIFT_TEST_GGUF")

pytestmark = pytest.mark.skipif(
    not (PROGRAM and MODEL), reason="needs llama-server, and a model in BENCHSIFT_TEST_GGUF"
)


@pytest.fixture(scope="module")
def url():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [PROGRAM, "-m", MODEL, "--host", "127.0.0.1", "--port", str(port), "-t", "1", "-np", "1", "-c", "4096"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not is_ready(f"http://127.0.0.1:{port}/health"):
                assert process.poll() is None
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def is_ready(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


@pytest.fixture
def replies(monkeypatch):
    """Each reply's `finish_reason`, or None while there is none. Those that are whole must fit their schema."""
    endings, complete = [], Server._complete

    def checked(server, body):
        endings.append(None)
        response = complete(server, body)
        [choice] = json.loads(response)["choices"]
        if choice["finish_reason"] == "stop":
            reply = json.loads(choice["message"]["content"])
            jsonschema.validate(reply, body["response_format"]["json_schema"]["schema"])
        endings[-1] = choice["finish_reason"]
        return response

    monkeypatch.setattr(Server, "_complete", checked)
    return endings


def test_a_request_is_accepted_and_its_reply_fits_the_schema(url, replies, subject_of):
    with closing(Server(url, None, None, {}, 1, 3600)) as server:
        list(server.answers([subject_of("Qwen3 32B gives 35 t/s on my RTX 3090.")]))
    assert replies == ["stop"]


def test_a_tiny_model_fails_the_exam_and_changes_nothing(url, replies, misread, cli, sql, contents):
    before = contents(), sql("FROM measurements ORDER BY id")
    result = cli("proofread", "--server", url, "--parallel", 1, "--timeout", 3600)
    assert result.exit_code == 1
    assert "failed the exam" in result.stderr
    assert (contents(), sql("FROM measurements ORDER BY id")) == before
    # Such a model may repeat itself up to the limit of tokens.
    assert replies
    assert set(replies) <= {"stop", "length"}

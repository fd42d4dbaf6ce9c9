"""Against a real llama-server, with a model that is far too small: SmolLM2-135M-Instruct."""

import json
import os
import shutil
import socket
import subprocess
import time

import httpx
import jsonschema
import pytest

from benchsift.proofread.asking.server import Server

PROGRAM, MODEL = shutil.which("llama-server"), os.environ.get("BENCHSIFT_TEST_GGUF")

pytestmark = pytest.mark.skipif(
    not (PROGRAM and MODEL), reason="needs llama-server, and a model in BENCHSIFT_TEST_GGUF"
)


@pytest.fixture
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


def test_a_tiny_model_keeps_to_the_schema_fails_the_exam_and_changes_nothing(
    url, misread, cli, sql, contents, monkeypatch
):
    exchanges, complete = [], Server._complete

    def recorded(server, body):
        exchanges.append([body, None])
        exchanges[-1][1] = complete(server, body)
        return exchanges[-1][1]

    monkeypatch.setattr(Server, "_complete", recorded)
    before = contents(), sql("FROM measurements ORDER BY id")
    result = cli("proofread", "--server", url, "--parallel", 1, "--timeout", 3600)
    print(result.stderr)
    assert result.exit_code == 1
    assert "failed the exam" in result.stderr
    assert (contents(), sql("FROM measurements ORDER BY id")) == before
    assert exchanges
    for body, response in exchanges:
        reply = json.loads(response)["choices"][0]["message"]["content"]
        jsonschema.validate(json.loads(reply), body["response_format"]["json_schema"]["schema"])

"""A scripted model behind a small OpenAI-compatible server, and a warehouse of made-up posts for it to proofread."""

import json
import shutil
import threading
from bisect import bisect_right
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchsift.corpus.post import Post
from benchsift.extract.pipeline import Pipeline
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.proofread import session
from benchsift.proofread.asking.request import code_of
from benchsift.proofread.exam import made_up_papers
from benchsift.proofread.subject import subjects_in


class ScriptedModel:
    """It knows the exam by heart, as long as `knows_the_exam`.

    For any other post, `script` has its answer under some of the post's words: the reply's groups, its whole
    content, or a function of the request's body that gives one of these, a status with a body, or None to hang up.
    """

    def __init__(self, exam):
        self.exam, self.knows_the_exam = exam, True
        self.script, self.bodies, self.headers = {}, [], []
        self.listing = [{"id": "otter", "max_model_len": 8192}]
        self.released = threading.Event()

    @property
    def asked(self):
        """The messages about posts other than the exam's."""
        return [message(body) for body in self.bodies if code_in(body) not in self.exam]

    def respond(self, body):
        self.bodies.append(body)
        if code_in(body) in self.exam:
            answer = self.exam[code_in(body)] if self.knows_the_exam else []
        else:
            post = message(body).partition("THE POST\n1: ")[2] or message(body)
            answer = next((each for words, each in self.script.items() if words in post), [])
        answer = answer(body) if callable(answer) else answer
        if answer is None or isinstance(answer, tuple):
            return answer
        content = answer if isinstance(answer, str) else json.dumps({"request": code_in(body), "groups": answer})
        choice = {"message": {"role": "assistant", "content": content}, "finish_reason": "stop"}
        return 200, {"model": body["model"], "choices": [choice]}

    def run_batch(self, requests, output):
        lines = []
        for request in map(json.loads, requests.read_text().splitlines()):
            status, body = self.respond(request["body"])
            response = {"status_code": status, "body": body}
            lines.append(json.dumps({"custom_id": request["custom_id"], "response": response, "error": None}) + "\n")
        output.write_text("".join(reversed(lines)))
        return output


def message(body):
    return body["messages"][-1]["content"]


def code_in(body):
    return message(body).split()[1]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.model.headers.append(self.headers)
        self.send((200, {"data": self.server.model.listing}) if self.path == "/v1/models" else (404, "Not found"))

    def do_POST(self):
        self.server.model.headers.append(self.headers)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send(self.server.model.respond(body) if self.path == "/v1/chat/completions" else (404, "Not found"))

    def send(self, response):
        if response:
            content = json.dumps(response[1]).encode()
            self.send_response(response[0])
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


class QuietServer(ThreadingHTTPServer):
    def handle_error(self, *_):
        """A client that has given up has closed its end."""


@pytest.fixture(scope="session")
def pipeline():
    return Pipeline(shipped_gazetteers())


@pytest.fixture(scope="session")
def papers(pipeline):
    return made_up_papers(pipeline)


@pytest.fixture(scope="session")
def right_answers(papers):
    """The groups of a right reply to each post of the exam, by its request's code."""

    def result(subject, label):
        start, end = label.at[0]
        fields = label.model_extra
        setup = {"model": fields["model"], "quant": fields.get("quant"), "hardware": fields.get("hardware")}
        line = bisect_right([first for first, _ in subject.lines], start)
        return {"line": line, fields["metric"]: subject.post.text[start:end], **setup}

    return {
        code_of(paper.subject.key): [{"results": [result(paper.subject, label) for label in paper.labels]}]
        for paper in papers
    }


@pytest.fixture
def model(right_answers, pipeline, papers, monkeypatch):
    """Its address is `model.url`. The rules are built and sit the exam once for all tests."""
    monkeypatch.setattr(session, "Pipeline", lambda _: pipeline)
    monkeypatch.setattr(session, "made_up_papers", lambda _: papers)
    monkeypatch.delenv("BENCHSIFT_API_KEY", raising=False)
    with QuietServer(("127.0.0.1", 0), Handler) as server:
        server.model = ScriptedModel(right_answers)
        server.model.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.model
        server.model.released.set()
        server.shutdown()


@pytest.fixture
def proofread(cli, model):
    return lambda *arguments: cli("proofread", "--server", model.url, *arguments)


@pytest.fixture
def misread(store, make_row, model, db, tmp_path_factory):
    """A warehouse in which the rules gave each speed to an RTX 3090, and a model that reads its posts rightly."""
    swapped = Post("t3_swapped", "Qwen3 32B Q4_K_M: I sold the 3090, and the P40 gives 12 t/s.")
    right = Post("t3_right", "Qwen3 32B Q4_K_M runs at 35 t/s on my 3090.")
    guess = Post("t3_guess", "Qwen3 32B Q4_K_M on a 3090: my dream is 38 t/s.")
    missed = Post("t3_missed", "Qwen3 32B Q4_K_M on a 4090, in t/s: a steady 41.")
    sure = Post("t3_sure", "Qwen3 32B Q4_K_M, not on the 3090 but on a 4090: 39 t/s.")
    doubtful = [(12, swapped, 0.3), (35, right, 0.5), (38, guess, 0.6), (39, sure, 0.9)]
    rows = [make_row(value, post=post, confidence=chance, id=f"{value}ab" * 3) for value, post, chance in doubtful]
    built = tmp_path_factory.getbasetemp() / "misread.duckdb"
    shutil.copy(built if built.exists() else store(rows, [swapped, right, guess, missed, sure], db=built), db)

    def reply(number, card):
        setup = {"model": "Qwen3 32B", "hardware": card, "quant": "Q4_K_M"}
        return [{"setup": setup, "results": [{"line": 1, "decode": number}]}]

    model.script = {
        "I sold": reply("12", "P40"),
        "runs at": reply("35", "3090"),
        "a steady": reply("41", "4090"),
        "not on the": reply("39", "4090"),
    }


@pytest.fixture
def subject_of(pipeline):
    """`subject_of(text, parent's text...)`, as the rules read it."""

    def make(*texts):
        last = len(texts) - 1
        posts = [Post(f"p{step}", text, f"p{step + 1}" if step < last else None) for step, text in enumerate(texts)]
        return subjects_in(posts, pipeline.extract(posts), ["p0"])[0]

    return make


@pytest.fixture
def cards(sql):
    """`cards()` gives the card of each trusted speed."""
    return lambda view="trusted_speeds": dict(sql(f"SELECT value, hardware[1].name FROM {view}"))

"""Simulated users of the API, who retry as a careful client would and note what was accepted."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from uuid import uuid4

import httpx

from prompthistory.core.tags import write_tag
from tests.figures.core.kinds.outside.samples import bitmap

PATIENCE_SECONDS = 240
UNFINISHED = ("queued", "running")
COLOURS = ["red", "orange", "yellow", "green", "blue", "purple", "pink", "teal"]
# Teammates change the same prompts, so these are fair answers.
COLLISIONS = ("position_busy", "stale_version")


@dataclass(frozen=True)
class Accepted:
    table: str
    id: str


class Crowd:
    def __init__(self, url, keys, think_seconds):
        self.url, self.think_seconds = url, think_seconds
        self.accepted, self.tally, self.posting = [], Counter(), set()
        self.lock, self.leaving, self.giving_up = threading.Lock(), threading.Event(), False
        self.users = [User(self, key, number) for number, key in enumerate(keys)]
        self.threads = ThreadPoolExecutor(len(keys))

    def __enter__(self):
        self.visits = [self.threads.submit(user.work) for user in self.users]
        return self

    def __exit__(self, error, *_):
        """Each user finishes what they are in the middle of."""
        self.giving_up = error is not None
        self.leaving.set()
        self.threads.shutdown()
        for visit in [] if error else self.visits:
            visit.result()

    def count(self, event):
        with self.lock:
            self.tally[event] += 1


class User:
    def __init__(self, crowd, key, number):
        self.crowd, self.number, self.random = crowd, number, random.Random(number)
        self.client = httpx.Client(
            base_url=f"{crowd.url}/api/v1/",
            headers={"Authorization": f"Bearer {key}"},
            timeout=90,
            trust_env=False,
            verify=False,  # plain HTTP, and loading certificates fifty times is slow
        )

    def work(self):
        errands = [self.publish, self.write, self.refine, self.reflect, self.preflight]
        turn, pause = self.number, self.random.uniform(0, self.crowd.think_seconds)
        with self.client:
            while not self.crowd.leaving.wait(pause):
                errands[turn % len(errands)]()
                turn, pause = turn + 1, self.crowd.think_seconds * self.random.uniform(0.5, 1.5)

    def publish(self):
        rows = "".join(f"{day},{self.random.uniform(1, 99):.2f}\n" for day in range(400))
        file = (f"{uuid4().hex}.csv", f"day,height\n{rows}".encode())
        table = self.post("figures_dataset", "datasets/", files={"file": file})
        request = {
            "data": {"dataset": table["id"], "units": {"day": "d", "height": "cm"}},
            "chart": {"type": "scatter", "x": "day", "y": "height"},
            "journal": "nature",
        }
        figure = self.post("figures_figure", "figures/", json=request)
        self.crowd.accepted.append(Accepted("figures_figurespec", figure["currentVersion"]))
        self.finished(figure)
        edit = request | {"column": "double", "basedOn": figure["currentVersion"]}
        version = self.job("figures_figurespec", f"{figure['url']}versions/", json=edit)
        if version["status"] == "complete":
            words = {"feedback": "log y axis", "basedOn": version["id"]}
            version = self.job("figures_figurespec", f"{figure['url']}feedback/", json=words)
        if version["status"] == "complete":
            paper = {"title": "Growth", "journal": "nature", "figures": [version["id"]]}
            manuscript = self.job("figures_manuscript", "manuscripts/", json=paper)
            anyway = {"overrideReason": "A draft."}
            self.job("figures_manuscriptexport", f"{manuscript['url']}export/", json=anyway)

    def write(self):
        story = {"title": "Dawn", "text": f"Dawn. {write_tag(self.scene())} Noon."}
        document = self.post("prompthistory_document", "documents/", json=story)
        more = {"text": f"Dusk. {write_tag(self.scene())}"}
        self.post("prompthistory_message", f"documents/{document['id']}/messages/", json=more)
        self.job("prompthistory_promptjob", f"documents/{document['id']}/images/")
        self.change_prompt("prompthistory_promptjob", "feedback", feedback="add a star")
        self.change_prompt("prompthistory_promptversion", "versions", text=self.scene())

    def change_prompt(self, table, route, **change):
        """In one of the team's newest documents, whoever wrote it."""
        document = self.random.choice(self.get("documents/?limit=2")["results"])
        position = self.random.choice(self.get(f"positions/?document={document['id']}")["results"])
        if change.get("text") != position["text"]:
            body = change | {"basedOn": position["currentVersion"]}
            self.job(table, f"positions/{position['id']}/{route}/", json=body)

    def refine(self):
        session = {"prompt": self.scene(), "maxIterations": 2, "seed": self.random.randrange(999)}
        self.job("refinement_refinementsession", "sessions/", json=session)

    def reflect(self):
        task = {"task": "Shorten it", "draft": "Auks dive. They fly too. They nest on cliffs."}
        rules = {"critic": "checks", "reviser": "trim", "checks": {"maxWords": 5}}
        self.job("refinement_reflectionrun", "reflections/", json=task | rules)

    def preflight(self):
        file = ("blot.png", bitmap() + uuid4().bytes)
        self.job("figures_preflight", "preflights/", files={"file": file}, data={"journal": "plos"})

    def scene(self):
        first, second = self.random.sample(COLOURS, 2)
        return f"two {first} circles and a {second} square"

    def job(self, table, path, **body):
        answer = self.post(table, path, **body)
        return self.finished(answer) if answer and "status" in answer else answer

    def finished(self, job):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while job["status"] in UNFINISHED:
            assert time.monotonic() < deadline, f"{job['url']} is still {job['status']}"
            job = self.get(f"{job['url']}?wait=10")
        return job

    def get(self, path):
        return self.send("GET", path).raise_for_status().json()

    def post(self, table, path, **body):
        """The answer, or None if a teammate came first."""
        self.crowd.leaving.wait(self.random.uniform(0, self.crowd.think_seconds / 20))
        reply = self.send("POST", path, headers={"Idempotency-Key": uuid4().hex}, **body)
        if reply.is_error:
            assert reply.json()["error"]["code"] in COLLISIONS, f"{path}: {reply.text}"
            self.crowd.count("refused: a teammate came first")
            return None
        if "Idempotent-Replayed" in reply.headers:
            self.crowd.count("repeats given the first answer")
        self.crowd.accepted.append(Accepted(table, reply.json()["id"]))
        return reply.json()

    def send(self, method, path, **options):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.crowd.giving_up:
            reply = self._send_once(method, path, options)
            if reply and reply.status_code < 500 and "Retry-After" not in reply.headers:
                return reply
            self.crowd.count(f"retried after {reply.status_code if reply else 'no answer'}")
            assert time.monotonic() < deadline, f"{method} {path}: {reply and reply.text}"
            time.sleep(self.random.uniform(0.5, 1.5))
        raise InterruptedError

    def _send_once(self, method, path, options):
        self.crowd.count("requests")
        if method == "POST":
            self.crowd.posting.add(self)
        try:
            return self.client.request(method, path, **options)
        except httpx.TransportError:
            return None
        finally:
            self.crowd.posting.discard(self)

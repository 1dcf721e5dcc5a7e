"""The rest of what a release can store, work that it left queued, and its API's word for it all."""

import json

from prompthistory.core.tags import write_tag
from tests.proofplate.backups.sample import API_KEY, FIGURE, Api, in_python

TABLE = "group;mass (g)\n" + "".join(f"{'AB'[n % 2]};{20 + n},5\n" for n in range(12))
CHAT = [
    {"user_name": "Writer", "character_name": "Fox", "chat_metadata": {}},
    {"name": "Fox", "is_user": False, "mes": f"Dusk. {write_tag('a yellow triangle')}"},
]
REFLECTION = {
    "task": "Shorten it",
    "draft": "The lamp turns. The gulls sleep. The tide comes in.",
    "checks": {"maxWords": 6},
    "critic": "checks",
    "reviser": "trim",
}
# Each list of the API, with the lists under each of its records.
KINDS = {
    "datasets": [],
    "figures": ["versions"],
    "preflights": [],
    "manuscripts": ["comments", "export"],
    "documents": ["messages"],
    "positions": ["versions", "images"],
    "sessions": [],
    "reflections": [],
}
# Files that are stored. Others, such as a figure's ZIP, are made by the release that is asked.
STORED_FILES = ("/file/", "/original", ".svg", "figure.pdf", ".csv", "preview.png", "/manuscript.")
# With no server, so that no worker takes the steps.
QUEUE = """
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
client = Client(headers={{"Host": "localhost", "Authorization": "Bearer {key}"}})
for path, body in {posts!r}:
    if "file" in body:
        reply = client.post(path, {{"file": SimpleUploadedFile("a.svg", body["file"])}})
    else:
        reply = client.post(path, body, "application/json")
    assert reply.status_code in (201, 202), reply.content
    print(reply["Location"].removeprefix("http://localhost"))
"""


def add_records(server):
    """Returns the POSTs whose work is to be left queued, and the ids of what that will change."""
    api = Api(server)

    def upload(path, name, content):
        files = {"file": (name, content)}
        reply = server.request("POST", f"/api/v1/{path}", key=API_KEY, files=files)
        assert reply.status == 201, reply.content
        return reply.json()

    data = {"dataset": upload("datasets/", "小鼠.csv", TABLE.encode())["id"]}
    request = {"data": data, "chart": {"type": "box", "x": "group", "y": "mass (g)"}}
    request["journal"] = "nature"
    figure = api.post("figures/?wait=30", request)
    feedback = {"feedback": "make it a bar chart", "basedOn": figure["currentVersion"]}
    version = api.post(f"{figure['url']}feedback/?wait=30", feedback)
    api.post("figures/?wait=30", {"panels": [{"version": version["id"]}, FIGURE]})
    api.post("figures/?wait=30", {"diagram": {"source": "flowchart LR\nA[Catch] --> B[Weigh]"}})
    svg = api.send("GET", version["result"]["metadata"]["files"]["svg"]).content
    upload("preflights/?wait=30", "theirs.svg", svg)

    paper = {"title": "Mice", "journal": "nature", "figures": [figure["id"]]}
    manuscript = api.post("manuscripts/?wait=30", paper)
    [entry] = manuscript["figures"]
    api.post(f"{entry['url']}approval/", {"basedOn": entry["revision"]})
    api.post(f"{manuscript['url']}comments/", {"text": "Ready.", "figure": entry["id"]})
    export = {"overrideReason": "A sample"}
    assert api.post(f"{manuscript['url']}export/?wait=30", export)["status"] == "complete"

    chat = upload("documents/import/", "chat.jsonl", "\n".join(map(json.dumps, CHAT)).encode())
    api.post(f"documents/{chat.get('document', chat)['id']}/images/?wait=30", {})
    api.post("reflections/?wait=30", REFLECTION)

    story = api.post("documents/", {"title": "Later", "text": write_tag("a green square")})
    later = api.post("figures/?wait=30", FIGURE)
    posts = {
        "figures/": request,
        "preflights/": {"file": svg},
        f"manuscripts/{manuscript['id']}/export/": export,
        "manuscripts/": {"title": "Refit", "journal": "plos", "figures": [later["id"]]},
        "sessions/": {"prompt": "a red square", "maxIterations": 1},
        "reflections/": REFLECTION,
        f"documents/{story['id']}/feedback/": {"feedback": "make it blue"},
    }
    return [(f"/api/v1/{path}", body) for path, body in posts.items()], {story["id"], later["id"]}


def queue_work(instance, posts):
    """The path of each piece of work."""
    return in_python(instance, QUEUE.format(key=API_KEY, posts=posts)).split()


def answers_of(server, without):
    """By path: each record as the API gives it, and the checksum of each stored file."""
    api, answers = Api(server), {}
    waiting = [f"/api/v1/{kind}/" for kind in KINDS]
    while waiting:
        path = waiting.pop()
        answer = answer_to(api, path)
        if path.split("/")[-2] in [*KINDS, "export"]:  # These lists will grow.
            answer = [row for row in answer["results"] if not any(x in str(row) for x in without)]
            parts = ["", *(f"{part}/" for part in KINDS.get(path.split("/")[-2], []))]
            waiting += [f"{path}{row['id']}/{part}" for row in answer for part in parts]
        else:
            answers[path] = answer
        waiting += [link for link in _links(answer) if link not in answers and link not in waiting]
    return dict(sorted(answers.items()))


def answer_to(api, path):
    if any(part in path for part in STORED_FILES):
        return api.checksum(path)
    return json.loads(api.send("GET", path).content.decode().replace(api.server.url, ""))


def differences(stored, now, path):
    """A later release may add keys."""
    if isinstance(stored, dict) and isinstance(now, dict):
        pairs = [(key, value, now.get(key, "(absent)")) for key, value in stored.items()]
    elif isinstance(stored, list) and isinstance(now, list) and len(stored) == len(now):
        pairs = list(zip(range(len(now)), stored, now, strict=True))
    else:
        return [] if stored == now else [f"{path}: {stored!r} became {now!r}"]
    return [line for key, old, new in pairs for line in differences(old, new, f"{path}.{key}")]


def _links(value, key=""):
    if isinstance(value, str):
        is_wanted = key == "url" or any(part in value for part in STORED_FILES)
        return [value] if is_wanted and value.startswith("/api/") else []
    if isinstance(value, dict):
        return [link for key, each in value.items() for link in _links(each, key)]
    return [link for each in value for link in _links(each)] if isinstance(value, list) else []

"""A little of everything, put into a running instance through its API, and read back."""

import hashlib
import json

from prompthistory.core.tags import write_tag
from proofplate.teams.services.tokens import hash_secret

API_KEY = "not-a-real-api-key"
PROVIDER_KEY = "not-a-real-key-0123456789"
PRELUDE = "from proofplate.providers import encryption, models; "
ADD_ACCOUNT = PRELUDE + (
    "from proofplate.providers.services.accounts import AccountChange, add_account; "
    "member = Membership.objects.get(role='admin'); "
    f"add_account(member.user, member.team, 'openai', AccountChange(key={PROVIDER_KEY!r}))"
)
READ_KEY = PRELUDE + "print(encryption.unseal(models.ProviderAccount.objects.get().sealed_key))"
FIGURE = {
    "data": {
        "rows": [{"day": day, "height": 1.5 * day + 2} for day in range(6)],
        "units": {"day": "d", "height": "cm"},
    },
    "chart": {"type": "line", "x": "day", "y": "height"},
}


class Api:
    def __init__(self, server):
        self.server = server

    def send(self, method, path, body=None):
        path = path if path.startswith(("/", "http")) else f"/api/v1/{path}"
        reply = self.server.request(method, path, key=API_KEY, body=body)
        assert reply.status < 300, reply.content
        return reply

    def post(self, path, body=None):
        return self.send("POST", path, body).json()

    def get(self, path):
        return self.send("GET", path).json()

    def oldest(self, path):
        return self.get(path)["results"][-1]

    def checksum(self, url):
        return hashlib.sha256(self.send("GET", url).content).hexdigest()


def in_python(instance, code):
    done = instance.run("shell", "--verbosity", 0, "--command", code)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def fill(server):
    server.add_user("owner", "admin")
    server.sql("UPDATE teams_apikey SET secret_hash = ?", hash_secret(API_KEY))
    api = Api(server)
    api.post("providers/practice/")
    assert api.post("figures/?wait=30", FIGURE)["status"] == "complete"
    story = {"title": "灯台", "text": f"Dawn. {write_tag('two red circles')}"}
    position = api.oldest(f"positions/?document={api.post('documents/', story)['id']}")
    change = {"text": "two green circles", "basedOn": position["currentVersion"]}
    api.post(f"positions/{position['id']}/versions/", change)
    session = {"prompt": "a blue square", "maxIterations": 2, "seed": 1}
    assert api.post("sessions/?wait=30", session)["status"] == "complete"
    in_python(server, ADD_ACCOUNT)


def read_back(server):
    """Only what no later release may change."""
    api = Api(server)
    figure = api.get(f"figures/{api.oldest('figures/')['id']}/")["result"]["metadata"]
    document = api.oldest("documents/")
    position = api.oldest(f"positions/?document={document['id']}")
    versions = api.get(f"positions/{position['id']}/versions/")["results"]
    session = api.get(f"sessions/{api.oldest('sessions/')['id']}/")
    return {
        "verdict": figure["verdict"],
        "files": {kind: api.checksum(figure["files"][kind]) for kind in ("svg", "pdf", "png")},
        "title": document["title"],
        "history": [[version["text"], version["createdAt"]] for version in versions],
        "images": [api.checksum(iteration["image"]) for iteration in session["iterations"]],
        "providerKey": in_python(server, READ_KEY),
    }


def audit_heads(instance):
    done = instance.run("verifyaudit", "--json")
    assert done.returncode == 0, done.stdout + done.stderr
    return {team["name"]: team["head"] for team in json.loads(done.stdout)["teams"]}

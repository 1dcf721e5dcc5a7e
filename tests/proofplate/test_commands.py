import json
import subprocess
import sys
from io import StringIO
from types import SimpleNamespace

import pytest
from django.core.management import call_command

from proofplate import __version__, cli
from proofplate.errors import Refusal
from proofplate.teams.models import User
from proofplate.teams.services.keys import working_key
from proofplate.teams.services.teams import create_team
from proofplate.web.checks import check_setup
from tests.support.cast import PASSWORD
from tests.support.server import Instance


@pytest.fixture
def standalone(monkeypatch):
    command = SimpleNamespace(
        HELP="Say a word.",
        add_arguments=lambda parser: parser.add_argument("--json", action="store_true"),
        run=lambda options: 3,
    )
    monkeypatch.setitem(sys.modules, "say_command", command)
    monkeypatch.setattr(cli, "STANDALONE_COMMANDS", {"say": "say_command"})
    return command


def raising(error):
    def run(options):
        raise error

    return run


def test_the_overview_lists_both_kinds_of_command(standalone, capsys):
    assert cli.main([]) == 0
    overview = capsys.readouterr().out
    assert overview.index("Say a word.") < overview.index("adduser") < overview.index("Django")


def test_the_version_is_ours_and_not_djangos(capsys):
    cli.main(["--version"])
    assert capsys.readouterr().out == f"proofplate {__version__}\n"


def test_a_standalone_command_sets_the_exit_status(standalone):
    assert cli.main(["say"]) == 3


def test_the_entry_point_imports_no_django():
    check = "import sys, proofplate.cli; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_a_refusal_is_one_json_document_and_status_2(standalone, capsys):
    refusal = Refusal("No such column.", field="chart.x", suggestion="Try mass.")
    standalone.run = raising(refusal)
    assert cli.main(["say", "--json"]) == 2
    assert json.loads(capsys.readouterr().out) == {"error": refusal.as_json()}


def test_an_unknown_flag_is_refused_in_the_same_shape(standalone, capsys):
    assert cli.main(["say", "--json", "--loud"]) == 2
    assert "--loud" in json.loads(capsys.readouterr().out)["error"]["message"]


def test_a_crash_is_reported_without_a_traceback(standalone, capsys):
    standalone.run = raising(OSError("No space left"))
    assert cli.main(["say"]) == 1
    assert "No space left" in capsys.readouterr().err


def test_a_misspelt_command_gets_a_suggestion(capsys):
    assert cli.main(["serv"]) == 2
    assert "'serve'" in capsys.readouterr().err


@pytest.mark.slow
def test_commands_that_start_together_share_one_new_database_and_private_key(tmp_path):
    instance = Instance(tmp_path / "home")
    options = ["--team", "Lab", "--role", "admin", "--json"]
    racers = [instance.spawn("adduser", name, *options, stdout=subprocess.PIPE) for name in "abc"]
    teams = {json.loads(racer.communicate()[0])["team"]["id"] for racer in racers}
    assert len(teams) == 1
    assert (instance.home / "secret-key").stat().st_mode & 0o777 == 0o600
    assert instance.sql("PRAGMA journal_mode") == [("wal",)]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://user:hunter2@localhost/db"),
        ("PROOFPLATE_URL", "figures.example.org"),
        ("PROOFPLATE_LEASE_SECONDS", "soon"),
        ("PROOFPLATE_TIME_ZONE", "Mars/Olympus"),
        ("PROOFPLATE_HOME", __file__),
    ],
)
def test_a_senseless_setting_is_refused_by_name(tmp_path, name, value):
    done = Instance(tmp_path / "home", **{name: value}).run("verifyaudit")
    assert (done.returncode, name in done.stderr) == (2, True)
    assert "hunter2" not in done.stderr


def test_a_damaged_database_is_refused_and_left_as_it_was(tmp_path):
    database = tmp_path / "proofplate.sqlite3"
    database.write_text("not a database" * 100)
    done = Instance(tmp_path).run("verifyaudit", "--json")
    assert (done.returncode, json.loads(done.stdout)["error"]["code"]) == (2, "bad_setup")
    assert database.read_text() == "not a database" * 100


def test_the_checks_say_how_to_mend_a_weak_set_up(settings, tmp_path):
    assert check_setup() == []
    settings.DATA_HOME, settings.SECRET_KEY = tmp_path, "short"
    (tmp_path / "secret-key").touch()
    (tmp_path / "secret-key").chmod(0o644)
    readable, short = check_setup()
    assert "chmod 600" in readable.hint
    assert "PROOFPLATE_SECRET_KEY" in short.hint


def adduser(*arguments):
    call_command("adduser", *arguments, stdout=(out := StringIO()))
    return out.getvalue()


def test_adduser_prints_a_working_key_last_and_sets_no_password(db):
    output = adduser("robot", "--team", "Lab", "--role", "editor", "--api-key")
    key = working_key(output.splitlines()[-1])
    assert (key.user.username, key.team.name) == ("robot", "Lab")
    assert not key.user.has_usable_password()


def test_adduser_reads_a_password_from_standard_input(db, monkeypatch):
    monkeypatch.setattr(sys, "stdin", StringIO(f"{PASSWORD}\n"))
    adduser("chief", "--team", "Lab", "--role", "admin", "--set-password", "--instance-admin")
    user = User.objects.get()
    assert (user.check_password(PASSWORD), user.is_superuser) == (True, True)


def test_adduser_will_not_guess_between_teams_of_one_name(team, outsider):
    create_team(outsider, team.name)
    with pytest.raises(Refusal, match="Several teams"):
        adduser("robot", "--team", team.name, "--role", "viewer")
    adduser("robot", "--team", str(team.pk), "--role", "viewer")
    assert User.objects.get(username="robot").teams().get() == team

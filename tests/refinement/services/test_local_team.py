from proofplate.providers.services.budget import allowance_of
from proofplate.teams.models import Role
from proofplate.teams.services.users import enrol
from refinement.services.local import local_member
from tests.support.cast import PASSWORD


def test_the_first_real_team_gets_the_servers_keys_though_a_command_ran_before(db):
    _, local = local_member()
    first, second = (enrol(name, name, Role.ADMIN, PASSWORD).team for name in ("first", "second"))
    granted = [allowance_of(team).environment_keys for team in (local, first, second)]
    assert granted == [True, True, False]

from proofplate.providers.models import ProviderCall
from proofplate.providers.services.accounts import AccountChange, add_account
from tests.support.access import ADMINS, AUDITORS, MEMBERS, NO_TEAM_ROLE, Call, Route, admin_routes

ACCOUNT_ADMIN = "admin:providers_provideraccount"


def of_team(**data):
    return lambda cast: Call(cast.team.pk, data=data)


def an_account(**data):
    def prepare(cast):
        account = add_account(cast.owner, cast.team, "openai", AccountChange(key="sk-route"))
        return Call(account.pk, data=data)

    return prepare


def some_accounts(cast):
    an_account()(cast)
    return Call()


def a_call(cast):
    return ProviderCall.objects.create(team=cast.team, service="practice", account_name="Practice")


ROUTES = [
    Route("providers:setup", MEMBERS),
    Route("providers:ledger", AUDITORS),
    Route("providers:choose", ADMINS, of_team(role="judge", account="practice"), "POST", 302),
    Route("providers:practice", ADMINS, of_team(), "POST", 302),
    Route("providers:allowance", NO_TEAM_ROLE, of_team(monthly_calls=9), "POST"),
    Route("api:providers", MEMBERS),
    Route("api:providers_practice", ADMINS, method="POST"),
    Route("api:provider_calls", AUDITORS),
    Route(f"{ACCOUNT_ADMIN}_changelist", AUDITORS, some_accounts),
    Route(f"{ACCOUNT_ADMIN}_add", ADMINS),
    Route(f"{ACCOUNT_ADMIN}_change", AUDITORS, an_account()),
    Route(f"{ACCOUNT_ADMIN}_change", ADMINS, an_account(name="Renamed"), "POST", 302),
    Route(f"{ACCOUNT_ADMIN}_history", AUDITORS, an_account()),
    Route(f"{ACCOUNT_ADMIN}_delete", NO_TEAM_ROLE, an_account()),
    *admin_routes(ProviderCall, a_call),
]

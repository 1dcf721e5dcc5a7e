"""The PostgreSQL and the S3 server of .ci/with-servers, for tests that are marked `servers`."""

import os
import subprocess
from uuid import uuid4

import pytest


def on_postgres(url, query, *parameters):
    import psycopg

    with psycopg.connect(url, autocommit=True) as database:
        cursor = database.execute(query, parameters or None)
        return cursor.fetchall() if cursor.description else []


def new_database():
    """The setting for an empty database, which lasts as long as the server."""
    url, name = os.environ["PROOFPLATE_TEST_DATABASE_URL"], f"instance_{uuid4().hex}"
    on_postgres(url, f"CREATE DATABASE {name}")
    return {"DATABASE_URL": f"{url.rpartition('/')[0]}/{name}"}


def new_bucket_folder():
    """The settings for an empty part of the bucket."""
    names = ["ENDPOINT", "BUCKET", "ACCESS_KEY", "SECRET_KEY"]
    server = {f"PROOFPLATE_S3_{name}": os.environ[f"PROOFPLATE_TEST_S3_{name}"] for name in names}
    return server | {"PROOFPLATE_S3_PREFIX": uuid4().hex}


def pg_ctl(*arguments):
    """`pg_ctl("restart", "--mode", "immediate")` is a crash, for every test that runs beside it."""
    subprocess.run([os.environ["PROOFPLATE_TEST_PG_CTL"], *arguments], check=True, timeout=120)


@pytest.fixture
def hosted():
    """What the hosts of one new instance share: a database, a bucket and a secret key."""
    return new_database() | new_bucket_folder() | {"PROOFPLATE_SECRET_KEY": uuid4().hex * 2}

from prompthistory.services.documents import create_document, delete_document
from proofplate.bin.erasing import erase
from tests.support.access import ADMINS, EDITORS, MEMBERS, Call, Route


def a_document(cast):
    return Call("documents", create_document(cast.editor, cast.team, "Notes").pk)


def in_the_bin(cast):
    delete_document(cast.editor, document := create_document(cast.editor, cast.team, "Notes"))
    return Call("documents", document.pk)


def an_erasure(cast):
    return Call(erase(cast.owner, create_document(cast.editor, cast.team, "Notes")).pk)


ROUTES = [
    Route("bin:bin", EDITORS, lambda cast: Call(cast.team.pk)),
    Route("bin:delete", EDITORS, a_document),
    Route("bin:delete", EDITORS, a_document, "POST", 302),
    Route("bin:restore", EDITORS, in_the_bin, "POST", 302),
    Route("bin:erase", ADMINS, a_document),
    Route("bin:erase", ADMINS, in_the_bin, "POST", 302),
    Route("bin:erasure", ADMINS, an_erasure),
    Route("bin:erasure", ADMINS, an_erasure, "POST", 302),
    Route("api:bin", EDITORS),
    Route("api:dependents", MEMBERS, a_document),
    Route("api:restore", EDITORS, in_the_bin, "POST"),
    Route("api:erase", ADMINS, a_document),
    Route("api:erase", ADMINS, a_document, "POST", 202),
    Route("api:erasure", ADMINS, an_erasure),
]

"""Calls to model services and local models. This package makes no decisions about their results.

An app asks for the team's generator, judge or writer, and calls it outside any transaction:

    from proofplate.providers.protocols import ImageRequest, ModelRole, Revision, TextRequest
    from proofplate.providers.services import generator_for, require_ready, writer_for

    require_ready(team, ModelRole.WRITER, ModelRole.GENERATOR)  # before enqueueing the work

    task = Revision(old_prompt, feedback, as_reply=write_tag)
    reply = writer_for(actor, team, subject=position).write(TextRequest(filled, task=task))
    image = generator_for(actor, team, subject=position).generate(ImageRequest(prompt, seed=7))

Each attempt goes on the ledger before it is sent, and counts against the team's monthly budget.
Outages and rate limits are retried, after the delay that the service asks for.

Read `protocols` first: it says what can be asked and what comes back.

`services`   a team's models, accounts, budget and ledger
`catalogue`  the services that can be called; `clients` and `practice` call them
`errors`     the ways in which a call fails, all with the code `provider_failed`
`replies`    unwrapping what a model wrote

Tests script the answers with the `scripted` fixture in tests/proofplate/providers/fake.py.
"""

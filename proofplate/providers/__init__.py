"""Calls to model services and local models. This package makes no decisions about their results.

An app asks for the team's generator, judge or writer, and calls it outside any transaction:

    from proofplate.providers.protocols import ImageRequest, ModelRole, Revision, TextRequest
    from proofplate.providers.services import generator_for, require_ready, writer_for

    require_ready(team, ModelRole.WRITER, ModelRole.GENERATOR)  # before enqueueing the work

    task = Revision(old_prompt, feedback, as_reply=write_tag)
    reply = writer_for(actor, team, subject=position).write(TextRequest(filled, task=task))
    image = generator_for(actor, team, subject=position).generate(ImageRequest(prompt, seed=7))

Each attempt goes on the ledger before it is sent, and counts against the team's monthly budget.
Passing troubles are retried, after the delay that the service asks for.

`protocols` (no Django)
    `Writer.write(TextRequest) -> TextResult`, to a JSON schema if the request has one.
    `Judge.look(TextRequest with images) -> TextResult`, a free question about pictures.
    `Judge.ask(Questions) -> Verdict`, an `Answer` with a reason for each yes/no question.
    `Generator.generate(ImageRequest) -> ImageResult`, an edit if the request has a `source`.
    `Generator.abilities` says whether it takes a seed, a negative prompt, a size or a source.
    Every result has `provider`, `model`, `input_tokens`, `output_tokens`, `practice` and `call_id`.

`services`
    `generator_for`, `judge_for`, `writer_for` need the editor role.
    `is_set_up(team, role)` and `require_ready(team, *roles)` call no model.
    `use_practice(actor, team)` gives all three roles to the practice provider.

`errors` (no Django). All are Refusals, by code:
    `no_provider`: the role is not set up. Its page is the URL name "providers:setup".
    `budget_spent`: the month's calls are used up.
    `provider_failed`: a `ProviderError`, whose `problem` says which kind.

`replies` (no Django): `read_json` and `without_reasoning` unwrap what a model wrote.

Tests script the answers with the `scripted` fixture in tests/providers/fake.py.
"""

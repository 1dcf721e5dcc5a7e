"""What a caller holds a run to, besides its prompt. No writer sees it, so none can lose it."""

from collections.abc import Sequence

from proofplate.schema import Schema
from refinement.core.policy import exclusions, words
from refinement.core.policy.checklist import Question


class Requirement(Schema):
    """A question for the checklist. An image that fails it does not meet the target."""

    key: str
    """By which the caller finds the answer."""
    question: str
    claim: str
    expected: bool = True
    compares: bool = False


class Terms(Schema):
    requirements: tuple[Requirement, ...] = ()
    wishes: tuple[str, ...] = ()
    """Clauses for every request to the generator."""
    size: tuple[int, int] | None = None
    original: str | None = None
    """The id of the image that comparisons are with. A child run may start from another."""

    def joined_to(self, checklist: Sequence[Question]) -> tuple[Question, ...]:
        """A question that the prompt has raised already is not asked twice."""
        questions = list(checklist)
        # Comparisons come last, since they are put to the judge in a call of their own.
        for each in sorted(self.requirements, key=lambda requirement: requirement.compares):
            if twin := next((it for it in questions if _asks_the_same(it, each)), None):
                questions[twin.id - 1] = twin.model_copy(update={"requirement": each.key})
                continue
            question = Question(
                id=len(questions) + 1,
                failure_type="detail_omission" if each.expected else "detail",
                requirement=each.key,
                **each.model_dump(exclude={"key"}),
            )
            questions.append(question)
        return tuple(questions)

    def added_to(self, prompt: str) -> str:
        unsaid = [wish for wish in self.wishes if not _says(prompt, wish)]
        return words.join_clauses([prompt, *unsaid]) if unsaid else prompt


def _asks_the_same(question: Question, requirement: Requirement) -> bool:
    alike = question.question == requirement.question and question.expected == requirement.expected
    return alike and not question.requirement


def _says(prompt: str, wish: str) -> bool:
    if quotes := words.quotes_in(wish):
        return all(quote[1:-1] in (it[1:-1] for it in words.quotes_in(prompt)) for quote in quotes)
    return wish.casefold() in exclusions.affirmed(prompt).casefold() and (
        exclusions.mentions(prompt, wish)
    )

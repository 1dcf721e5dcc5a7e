from typing import Any

from proofplate.cli import INSTANCE_COMMANDS
from proofplate.jobs.supervisor import Supervisor
from proofplate.startup import ProofplateCommand


class Command(ProofplateCommand):
    help = INSTANCE_COMMANDS["worker"]

    def handle(self, *args: Any, **options: Any) -> None:
        Supervisor().run(announce=self._announce)

    def _announce(self) -> None:
        self.stdout.write("The workers are running.\nPress Ctrl-C to stop.")
        self.stdout.flush()

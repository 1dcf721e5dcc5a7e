from proofplate.providers.services.calls import generator_for, judge_for, require_ready, writer_for
from proofplate.providers.services.roles import is_set_up, use_practice

__all__ = ["generator_for", "is_set_up", "judge_for", "require_ready", "use_practice", "writer_for"]

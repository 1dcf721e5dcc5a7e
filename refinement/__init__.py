"""Loops that generate, judge and revise, for images and for text.

With no Django:
`policy`      the rules by which the image loop decides
`loop`        the image loop, as a state machine; read this first
`reflection`  the loop for text
`benchmark`   the image loop's strategies, compared over many prompts

In Django, `services` start and steer a run, `tasks` make its calls, and `evidence` reports on it.
"""

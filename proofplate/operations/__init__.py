"""What an operator watches: the health of an instance, its queues and its use of models.

Read `views` for the page and the health checks, and `doctor` for the command.
"""

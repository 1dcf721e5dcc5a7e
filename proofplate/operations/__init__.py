"""What an operator watches: the health of an instance, its queues and its use of models."""

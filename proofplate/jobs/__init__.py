"""Durable background work. A queue message is a wake-up call; the Step row is the truth."""

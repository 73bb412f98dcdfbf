"""What the decision panel shows."""

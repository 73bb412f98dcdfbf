"""Results of the Simulate tab."""

"""Results of the Evaluate tab."""

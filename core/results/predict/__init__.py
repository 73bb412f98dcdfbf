"""Results of the Predict tab."""

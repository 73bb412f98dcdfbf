"""Results of the Data tab."""

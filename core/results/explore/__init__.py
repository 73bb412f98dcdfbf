"""Results of the Explore tab."""

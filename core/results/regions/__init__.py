"""Results of the Regions tab."""

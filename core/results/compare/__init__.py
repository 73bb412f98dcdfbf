"""Results of the Compare tab."""

"""Results of the Model tab."""

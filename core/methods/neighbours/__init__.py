"""The search and the vote behind KNN."""

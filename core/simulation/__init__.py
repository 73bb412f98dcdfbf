"""Worlds whose truth is known: their densities, samples drawn from them, and how fits compare with the Bayes rule."""

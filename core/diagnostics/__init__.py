"""The statistics that explain a fitted model and check its assumptions. Weights count as repeated rows."""

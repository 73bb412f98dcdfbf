"""What the linear, logistic, multinomial and ordinal methods share: their fit, likelihoods and solvers."""

"""What LDA, QDA and naive Bayes share: their fit, priors and covariances."""

# Reference values for LDA, QDA, naive Bayes, KNN, Box's M and the design matrix.
# From the project's root: Rscript tests/reference/discriminant.R
library(MASS)
library(e1071)

penguins <- na.omit(read.csv("assets/samples/penguins.csv", stringsAsFactors = TRUE))
shown <- seq(1, nrow(penguins), by = 16)
model <- species ~ bill_length_mm + bill_depth_mm + body_mass_g + sex
crossed <- species ~ bill_length_mm + bill_depth_mm + sex + sex:bill_depth_mm
priors <- c(0.2, 0.5, 0.3)

discriminant <- function(method, formula, ...) {
  fit <- method(formula, penguins, ...)
  found <- list(
    means = fit$means,
    posterior = predict(fit, penguins)$posterior[shown, ],
    left_out = method(formula, penguins, prior = priors, CV = TRUE)$posterior[shown, ]
  )
  if (inherits(fit, "lda")) {
    found$axes <- fit$scaling
    found$separation <- fit$svd^2 / sum(fit$svd^2)
    found$projected <- predict(fit, penguins)$x[shown, ]
  }
  found
}

bayes <- function(formula) predict(naiveBayes(formula, penguins), penguins, type = "raw")[shown, ]

design <- model.matrix(model, penguins)[, -1]
neighbours <- function(x, k) {
  squared <- as.matrix(dist(x))^2
  t(sapply(shown, function(i) prop.table(table(penguins$species[squared[i, ] <= sort(squared[i, ])[k] * (1 + 1e-9)]))))
}

box_m <- function(x, group) {
  freedom <- table(group) - 1
  covariances <- lapply(split(as.data.frame(x), group), cov)
  pooled <- Reduce(`+`, Map(`*`, covariances, freedom)) / sum(freedom)
  m <- sum(freedom) * log(det(pooled)) - sum(freedom * log(sapply(covariances, det)))
  p <- ncol(x)
  k <- nlevels(group)
  chi <- m * (1 - (sum(1 / freedom) - 1 / sum(freedom)) * (2 * p^2 + 3 * p - 1) / (6 * (p + 1) * (k - 1)))
  df <- p * (p + 1) * (k - 1) / 2
  list(m = m, chi_squared = chi, freedom = df, p_value = pchisq(chi, df, lower.tail = FALSE))
}

cells <- expand.grid(a = c("a1", "a2", "a3"), b = c("b1", "b2"), c = c("c1", "c2"))
cells$u <- seq_len(12)
cells$v <- (cells$u * 7) %% 5 - 2
formulas <- c(
  "a + u", "a + b + a:b", "a:b", "a + a:b", "b + a:b", "a:u", "u + a:u", "a + a:u", "u:v", "u + v + u:v",
  "a + b + c + a:b + a:c + b:c + a:b:c", "a + b + a:b:u", "a + b + u + a:u + a:b:u"
)
matrices <- sapply(formulas, simplify = FALSE, function(terms) {
  x <- model.matrix(as.formula(paste("~", terms)), cells)[, -1, drop = FALSE]
  list(names = I(colnames(x)), values = x)
})

jsonlite::write_json(
  list(
    shown = shown - 1,
    lda = discriminant(lda, model),
    lda_priors = discriminant(lda, model, prior = priors),
    lda_crossed = discriminant(lda, crossed),
    qda = discriminant(qda, model),
    qda_priors = discriminant(qda, model, prior = priors),
    qda_crossed = discriminant(qda, crossed),
    bayes = bayes(model),
    bayes_absent_level = bayes(species ~ bill_depth_mm + island),
    knn_scaled = neighbours(scale(design), 7),
    knn_tied = neighbours(penguins[c("flipper_length_mm", "year")], 4),
    box_m = box_m(design[, 1:3], penguins$species),
    cells = as.list(cells),
    matrices = matrices
  ),
  "tests/reference/discriminant.json",
  digits = I(13), auto_unbox = TRUE
)

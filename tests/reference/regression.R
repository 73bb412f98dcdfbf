# Reference values for linear, logistic, multinomial, ordinal, Firth, ridge and lasso regression.
# From the project's root: Rscript tests/reference/regression.R
suppressMessages({
  library(brglm2)
  library(glmnet)
  library(nnet)
  library(ordinal)
})

seats <- read.csv("assets/samples/Carseats.csv", stringsAsFactors = TRUE)
seats$w <- seats$Education - 9
shown <- seq(1, nrow(seats), by = 40)
binary <- US ~ Advertising + Price + ShelveLoc + ShelveLoc:Price
shelves <- ShelveLoc ~ Sales + Price + Urban
repeated <- seats[rep(seq_len(nrow(seats)), seats$w), ]
tight <- glm.control(epsilon = 1e-15, maxit = 200)

summed_up <- function(fit, table = coef(summary(fit))) {
  list(table = unname(table), deviance = -2 * as.numeric(logLik(fit)), aic = AIC(fit), bic = BIC(fit))
}

generalised <- function(link, data = seats) {
  fit <- glm(binary, binomial(link), data, control = tight)
  # The standard errors come from the step before the last, so start again from the answer.
  fit <- glm(binary, binomial(link), data, control = tight, start = coef(fit))
  line <- predict(fit, seats[shown, ], se.fit = TRUE)
  c(summed_up(fit), list(
    null_deviance = fit$null.deviance,
    residuals = unname(quantile(residuals(fit))),
    wald = unname(confint.default(fit)),
    band = unname(fit$family$linkinv(line$fit + outer(line$se.fit, qnorm(c(0.025, 0.5, 0.975)))))
  ))
}

linear <- function(data) {
  fit <- lm(update(binary, I(US == "Yes") ~ .), data)
  overall <- summary(fit)
  c(summed_up(fit), list(
    r_squared = overall$r.squared, adjusted_r_squared = overall$adj.r.squared, residual_std_error = overall$sigma,
    f_statistic = overall$fstatistic[[1]], residuals = unname(quantile(residuals(fit))), wald = unname(confint(fit)),
    band = unname(predict(fit, seats[shown, ], interval = "confidence")[, c(2, 1, 3)]),
    share_outside = mean(fitted(fit) < 0 | fitted(fit) > 1)
  ))
}

firth <- function(formula, data) {
  fit <- glm(formula, binomial, data, method = "brglmFit", type = "AS_mean", epsilon = 1e-11, maxit = 1000)
  c(summed_up(fit), list(null_deviance = fit$null.deviance))
}

multinomial <- function(data) {
  fit <- multinom(shelves, data, reltol = 1e-16, maxit = 5000, Hess = TRUE, trace = FALSE)
  table <- cbind(c(t(coef(fit))), c(t(summary(fit)$standard.errors)))
  c(summed_up(fit, table), list(fitted = unname(predict(fit, seats[shown, ], "probs"))))
}

ordinal <- function(data) {
  data$ShelveLoc <- ordered(data$ShelveLoc, c("Bad", "Medium", "Good"))
  fit <- clm(shelves, data = data, control = clm.control(gradTol = 1e-9))
  predicted <- predict(fit, seats[shown, c("Sales", "Price", "Urban")], interval = TRUE)
  c(summed_up(fit), lapply(list(fitted = predicted$fit, low = predicted$lwr, high = predicted$upr), unname))
}

strengths <- c(0.1, 0.02, 0.002)
penalised <- function(x, y, family, alpha) {
  fit <- glmnet(x, y, family, alpha = alpha, lambda = strengths, thresh = 1e-20, maxit = 1e8)
  unname(as.matrix(do.call(rbind, c(coef(fit)))))
}
both <- function(x, y, family) list(ridge = penalised(x, y, family, 0), lasso = penalised(x, y, family, 1))

# More columns than rows, from a formula that the tests repeat.
wide <- outer(1:30, 1:80, function(i, j) sin(i * j + i^2 / j))

jsonlite::write_json(list(
  logit = generalised("logit"), probit = generalised("probit"), cloglog = generalised("cloglog"),
  weighted_logit = generalised("logit", repeated),
  linear = linear(seats), weighted_linear = linear(repeated),
  firth = firth(binary, seats), weighted_firth = firth(binary, repeated),
  separated_firth = firth(I(Price > 120) ~ Price + Urban, seats[1:30, ]),
  multinomial = multinomial(seats), weighted_multinomial = multinomial(repeated),
  ordinal = ordinal(seats), weighted_ordinal = ordinal(repeated),
  strengths = strengths,
  penalised_logistic = both(model.matrix(binary, repeated)[, -1], repeated$US, "binomial"),
  penalised_multinomial = both(model.matrix(shelves, repeated)[, -1], repeated$ShelveLoc, "multinomial"),
  penalised_wide = both(wide, wide[, 1] + wide[, 2] > 0, "binomial")
), "tests/reference/regression.json", digits = I(11), auto_unbox = TRUE)

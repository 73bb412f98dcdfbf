# Reference values for the diagnostics of a fitted model.
# From the project's root: Rscript tests/reference/diagnostics.R
suppressMessages({
  library(car)
  library(MASS)
  library(nnet)
  library(ordinal)
})

seats <- read.csv("assets/samples/Carseats.csv", stringsAsFactors = TRUE)
seats$rank <- cut(seats$Sales, c(-1, 5, 7.5, 10, 20), ordered_result = TRUE)
repeated <- seats[rep(seq_len(nrow(seats)), seats$Education - 9), ]
shown <- seq(1, nrow(seats), by = 20)
tight <- glm.control(epsilon = 1e-14, maxit = 200)

# A glm's weights come from the step before the last, so start again from the answer.
settled <- function(formula, data, link = "logit") {
  fit <- glm(formula, binomial(link), data, control = tight)
  do.call(glm, list(formula, binomial(link), data, control = tight, start = coef(fit)))
}
columns <- function(table, ...) unname(as.matrix(table[, c(...)]))

two_classes <- function(data, link) {
  formula <- as.numeric(US == "Yes") ~ Sales + Price + ShelveLoc + ShelveLoc:Price
  fit <- if (link == "identity") lm(formula, data) else settled(formula, data, link)
  first <- match(as.character(shown), rownames(data))
  figures <- list(
    vif = unname(suppressMessages(vif(fit))),
    leverage = unname(hatvalues(fit)[first]),
    cook = unname(cooks.distance(fit)[first])
  )
  if (link == "identity") return(c(figures, list(tests = columns(Anova(fit)[1:4, ], "F value", "Df", "Pr(>F)"))))
  p <- fitted(fit)
  group <- cut(p, quantile(p, 0:10 / 10), include.lowest = TRUE)
  observed <- rowsum(cbind(fit$y, 1 - fit$y), group)
  expected <- rowsum(cbind(p, 1 - p), group)
  statistic <- sum((observed - expected)^2 / expected)
  c(figures, list(
    tests = columns(Anova(fit), "LR Chisq", "Df", "Pr(>Chisq)"),
    wald = columns(Anova(fit, test.statistic = "Wald"), "Chisq", "Df", "Pr(>Chisq)"),
    hosmer = c(statistic, 8, pchisq(statistic, 8, lower.tail = FALSE)),
    residuals = unname(c(tapply(fit$y - p, group, mean))),
    limits = unname(c(2 * sqrt(tapply(p * (1 - p), group, sum)) / table(group)))
  ))
}

# Brant (1990), Biometrics 46, 1171-1178, from a logistic regression at each cut.
brant <- function(data) {
  x <- model.matrix(~ Price + Advertising + ShelveLoc, data)
  fits <- lapply(1:3, function(j) settled(above ~ Price + Advertising + ShelveLoc, cbind(data, above = as.integer(data$rank) > j)))
  part <- function(j, l) {
    w <- fitted(fits[[max(j, l)]]) - fitted(fits[[j]]) * fitted(fits[[l]])
    (vcov(fits[[j]]) %*% crossprod(x, w * x) %*% vcov(fits[[l]]))[-1, -1]
  }
  joint <- do.call(rbind, lapply(1:3, function(j) do.call(cbind, lapply(1:3, function(l) part(j, l)))))
  slopes <- unlist(lapply(fits, function(fit) coef(fit)[-1]))
  t(sapply(list(1:4, 1, 2, 3:4), function(own) {
    d <- kronecker(cbind(1, -diag(2)), diag(4)[own, , drop = FALSE])
    statistic <- drop(t(d %*% slopes) %*% solve(d %*% joint %*% t(d), d %*% slopes))
    c(statistic, nrow(d), pchisq(statistic, nrow(d), lower.tail = FALSE))
  }))
}

many_classes <- function(data) {
  formula <- rank ~ Price + Advertising + ShelveLoc
  ordered <- do.call(clm, list(formula, data = data, control = clm.control(gradTol = 1e-9)))
  dropped <- drop1(ordered, test = "Chisq")[-1, ]
  # car's Anova stops its multinomial refits early, so the same comparisons are made here.
  nominal <- function(terms) deviance(multinom(reformulate(terms, "ShelveLoc"), data, trace = FALSE, reltol = 1e-15, maxit = 1000))
  gains <- sapply(c("Price * Urban", "Sales + Urban", "Sales + Price", "Sales + Price + Urban"), nominal) -
    sapply(c("Sales + Price * Urban", "Sales + Price + Urban")[c(1, 2, 2, 1)], nominal)
  list(
    ordinal = columns(dropped, "LRT", "Df", "Pr(>Chi)"),
    ordinal_vif = unname(vif(do.call(polr, list(formula, data, Hess = TRUE)))),
    multinomial = unname(cbind(gains, 2, pchisq(gains, 2, lower.tail = FALSE))),
    column_vif = unname(suppressMessages(vif(lm(Age ~ Sales + Price * Urban, data)))),
    brant = brant(data)
  )
}

everything <- function(data) {
  links <- c("logit", "probit", "cloglog", "identity")
  c(sapply(links, function(link) two_classes(data, link), simplify = FALSE), many_classes(data))
}

default <- read.csv("assets/samples/Default.csv", stringsAsFactors = TRUE)
student <- function(formula) unname(coef(summary(settled(formula, default)))["studentYes", 1:2])
full <- settled(default ~ student + balance + income, default)
held <- data.frame(student = "No", balance = seq(0, max(default$balance), length.out = 5), income = median(default$income))
line <- predict(full, held, se.fit = TRUE)

jsonlite::write_json(
  list(
    plain = everything(seats),
    weighted = everything(repeated),
    student = lapply(c(
      alone = default ~ student, balance = default ~ student + balance,
      income = default ~ student + income, adjusted = default ~ student + balance + income
    ), student),
    curve = unname(plogis(line$fit + outer(line$se.fit, qnorm(c(0.5, 0.025, 0.975)))))
  ),
  "tests/reference/diagnostics.json", digits = 11, auto_unbox = TRUE
)

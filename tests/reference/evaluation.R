# Writes evaluation.json: pROC's and base R's answers on a small table with tied scores and frequency weights.
# R is given the repeated rows. Run it from this directory: Rscript evaluation.R
suppressMessages({library(pROC); library(jsonlite)})
set.seed(4)
n <- 120
table <- data.frame(a = sample(0:5, n, TRUE), b = sample(0:3, n, TRUE), w = sample(1:4, n, TRUE))
table$y <- ifelse(runif(n) < plogis(-2.2 + 0.45 * table$a + 0.5 * table$b), "yes", "no")
rows <- table[rep(seq_len(n), table$w), ]
event <- as.numeric(rows$y == "yes")

exact <- glm.control(epsilon = 1e-14)
small <- glm(event ~ a, binomial, rows, control = exact)
large <- glm(event ~ a + b, binomial, rows, control = exact)
# Rounding keeps equal rows tied whatever the arithmetic does.
scores <- lapply(list(small = small, large = large), function(fit) round(unname(fitted(fit)), 12))
curves <- lapply(scores, function(p) roc(event, p, direction = "<", quiet = TRUE))
threshold <- 0.4
right <- lapply(scores, function(p) (p > threshold) == event)
flagged <- scores$large > threshold
interval <- function(hits) as.numeric(binom.test(sum(hits), length(hits))$conf.int)
brier <- lapply(scores, function(p) (p - event)^2)
surprise <- lapply(scores, function(p) -log(ifelse(event == 1, p, 1 - p)))
bins <- droplevels(cut(scores$large, 0:5 / 5))
youden <- coords(curves$large, "best", best.method = "youden")
ratio <- anova(small, large, test = "LRT")
squares <- anova(lm(event ~ a, rows), lm(event ~ a + b, rows))

write_json(list(
  table = table, threshold = threshold,
  values = list(
    auc = as.numeric(auc(curves$large)),
    ks = unname(suppressWarnings(ks.test(scores$large[event == 1], scores$large[event == 0]))$statistic),
    brier = mean(brier$large), log_loss = mean(surprise$large)
  ),
  intervals = list(
    auc = as.numeric(ci.auc(curves$large, method = "delong"))[c(1, 3)],
    accuracy = interval(right$large), sensitivity = interval(flagged[event == 1]),
    specificity = interval(!flagged[event == 0]), precision = interval(event[flagged] == 1),
    npv = interval(event[!flagged] == 0)
  ),
  brier_error = sd(brier$large) / sqrt(length(event)),
  p_values = list(
    auc = roc.test(curves$small, curves$large, method = "delong")$p.value,
    error = mcnemar.test(right$small, right$large)$p.value,
    brier = t.test(brier$small, brier$large, paired = TRUE)$p.value,
    log_loss = t.test(surprise$small, surprise$large, paired = TRUE)$p.value
  ),
  calibration = list(
    predicted = as.numeric(tapply(scores$large, bins, mean)), observed = as.numeric(tapply(event, bins, mean)),
    low = as.numeric(tapply(event == 1, bins, function(hits) interval(hits)[1]))
  ),
  youden = list(sensitivity = youden$sensitivity, specificity = youden$specificity),
  nested = list(
    logistic = c(ratio$Deviance[2], ratio$Df[2], ratio$`Pr(>Chi)`[2]),
    linear = c(squares$F[2], squares$Df[2], squares$`Pr(>F)`[2])
  )
), "evaluation.json", digits = NA, auto_unbox = TRUE, dataframe = "columns")

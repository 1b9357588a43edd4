-- One end of the 95% Wilson interval of a rate measured over n trials. side is -1 or 1.
CREATE MACRO wilson(rate, n, side) AS CASE
    /* least and greatest pass over a NULL, which would come out as 0. */
    WHEN rate BETWEEN 0 AND 1 AND n > 0 AND side IS NOT NULL THEN least(1, greatest(0,
        (rate + 1.9208 / n + side * 1.96 * sqrt(rate * (1 - rate) / n + 0.9604 / n / n))
        / (1 + 3.8416 / n)
    ))
END;

-- The 97.5% quantile of Student's t. Past the table, a series that is within 0.005 of it.
CREATE MACRO student_t(freedom) AS CASE
    WHEN freedom < 1 THEN NULL
    WHEN freedom <= 8 THEN [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306][freedom]
    ELSE 1.96 + 2.372 / freedom + 2.823 / freedom / freedom
END;

-- Half the width of the 95% Student's t interval of a column's mean. An aggregate.
CREATE MACRO margin(x) AS student_t(count(x) - 1) * stddev_samp(x) / sqrt(count(x));
CREATE MACRO t_margin(x) AS margin(x);

-- Half the width of the 95% interval of a mean over runs, each with its own margin. An aggregate.
-- A few runs can agree by chance, so it is never less than their sampling error alone.
CREATE MACRO pooled_margin(x, own_margin) AS
    greatest(margin(x), sqrt(sum(own_margin * own_margin)) / count(own_margin));

-- A score from 0 to 1 in Elo points. Of n trials, none or all count as half a trial from that end.
CREATE MACRO elo(score, n) AS 400 * log10(
    least(greatest(score, 0.5 / n), 1 - 0.5 / n) / (1 - least(greatest(score, 0.5 / n), 1 - 0.5 / n))
);

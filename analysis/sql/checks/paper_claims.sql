SELECT
    *,
    (verdict = 'untested') = (measured IS NULL) AND (measured IS NULL) <> (reason IS NULL)
        AS "has a measurement, or the reason why it is untested"
FROM paper_claims

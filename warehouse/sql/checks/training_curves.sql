SELECT
    *,
    isfinite(value) AS "its value is finite",
    model_id IN (SELECT model_id FROM models) AS "belongs to a model"
FROM training_curves

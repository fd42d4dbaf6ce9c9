CREATE VIEW opinions AS
WITH said AS (
    SELECT id, 'rules' AS who, NULL AS proofreader, NULL AS verdict, extracted AS measurement,
        id NOT IN (SELECT unnest(replaces) FROM decision_effects UNION ALL SELECT id FROM findings WHERE in_force) AS counts
    FROM extracted
    UNION ALL
    SELECT id, 'model', proofreader, verdict, measurement, in_force FROM findings
    UNION ALL
    SELECT measurement.id, 'person', NULL, status, measurement, true FROM decision_effects WHERE status IS NOT NULL
)
SELECT id, who, proofreader, verdict, counts, measurement.* EXCLUDE (id) FROM said;
COMMENT ON VIEW opinions IS 'Who said what of each number: a row each for the rules, a model and a person';
COMMENT ON COLUMN opinions.who IS 'rules, model or person';
COMMENT ON COLUMN opinions.verdict IS 'A model''s confirms, corrects, dismisses or adds; or the status that a person gave it';
COMMENT ON COLUMN opinions.counts IS 'True for the one that is in all_measurements';

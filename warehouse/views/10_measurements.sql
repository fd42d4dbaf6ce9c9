CREATE VIEW all_measurements AS
SELECT *, 'unreviewed' AS status
FROM extracted
ANTI JOIN (SELECT unnest(replaces) AS id FROM decision_effects UNION ALL SELECT id FROM findings WHERE in_force) USING (id)
UNION ALL BY NAME
SELECT measurement.*, 'unreviewed' AS status
FROM findings
WHERE in_force
UNION ALL BY NAME
SELECT measurement.*, status
FROM decision_effects
WHERE status IS NOT NULL;
COMMENT ON VIEW all_measurements IS 'Like measurements, but with the rejected rows too';
COMMENT ON COLUMN all_measurements.status IS 'unreviewed, accepted, corrected or rejected';

CREATE VIEW measurements AS
SELECT *
FROM all_measurements
WHERE status <> 'rejected';
COMMENT ON VIEW measurements IS 'Every row that was not rejected, with proofreaders'' findings and corrections applied';
COMMENT ON COLUMN measurements.status IS 'unreviewed, accepted or corrected';

CREATE VIEW decision_log AS
SELECT
    entry.id, decided_at, action,
    CASE
        WHEN action = 'undo' THEN NULL
        WHEN entry.id IN (SELECT undoes FROM decisions WHERE undoes IS NOT NULL) THEN 'undone'
        ELSE coalesce(effect.state, 'superseded')
    END AS state,
    coalesce(effect.measurement.id, seen ->> 'id') AS measurement_id,
    changes, entry.post_id,
    tellings ->> '$[0].before' AS words_before,
    tellings ->> '$[0].text' AS number,
    tellings ->> '$[0].after' AS words_after
FROM decisions AS entry
LEFT JOIN decision_effects AS effect ON effect.decision_id = entry.id;
COMMENT ON VIEW decision_log IS 'Every review decision, and what has become of it';
COMMENT ON COLUMN decision_log.id IS 'The decision''s id';
COMMENT ON COLUMN decision_log.state IS 'holds, superseded, undone, stale (its number or setup has changed) or waiting (for its post)';
COMMENT ON COLUMN decision_log.measurement_id IS 'The row''s id now or, where it has none, when it was decided';
COMMENT ON COLUMN decision_log.words_before IS 'What stood before the number when it was decided';
COMMENT ON COLUMN decision_log.number IS 'The number as it was written';
COMMENT ON COLUMN decision_log.words_after IS 'What stood after the number when it was decided';

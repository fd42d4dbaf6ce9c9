-- The fit weighs a row by its confidence and discounts outliers, so it gains from rows too doubtful to be shown.
CREATE VIEW fitting_speeds AS
WITH speeds AS (
    FROM measurements
    WHERE metric IN ('decode', 'prefill') AND basis <> 'estimated' AND value > 0 AND model IS NOT NULL
        AND coalesce(caveat, 'typical') = 'typical' AND coalesce(statistic, 'mean') IN ('mean', 'median', 'p50')
        AND (status IN ('accepted', 'corrected') OR confidence >= 0.3)
)
SELECT
    setup.id, setup.post_id, run_id, reporter_of(author, report_id) AS reporter, created,
    coalesce(url, reddit_link(setup.post_id, thread_id)) AS link, coalesce(quoted.remarks, []) AS remarks,
    model, hardware, devices, quant, engine, placement, bound, basis,
    host_cpu, host_ram_gb, kv_k, metric, scope, concurrency, speculative, depth,
    (value + coalesce(value_max, value)) / 2 AS speed, value_max IS NOT NULL AS is_range,
    if(status IN ('accepted', 'corrected'), 1, confidence) AS confidence,
    is_trusted(status, confidence) AS trusted
FROM with_setups('speeds') AS setup
JOIN posts_with_rows() AS post ON post.id = setup.post_id
LEFT JOIN measurement_quotes AS quoted ON quoted.id = setup.id AND quoted.start_char = setup.start_char
WHERE len(devices) > 0 AND flaw IS NULL AND placement IS DISTINCT FROM 'cloud' AND prompt_cache = 'cold'
    AND scope IS NOT NULL AND concurrency > 0 AND 'aside' NOT IN coalesce(quoted.remarks, []);
COMMENT ON VIEW fitting_speeds IS 'The reported speeds that `estimate` is fitted on';
COMMENT ON COLUMN fitting_speeds.trusted IS 'True if it is in trusted_speeds';
COMMENT ON COLUMN fitting_speeds.is_range IS 'True if `speed` is the middle of a range';
COMMENT ON COLUMN fitting_speeds.hardware IS 'The rig as text';
COMMENT ON COLUMN fitting_speeds.confidence IS 'The row''s confidence; 1 once it is reviewed';

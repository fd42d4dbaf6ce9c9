-- Every window is partitioned by model and hardware, so that a filter on either reaches the tables.
CREATE VIEW speed_figures AS
WITH setups AS (
    SELECT
        setup.*,
        CASE WHEN len(devices) = 1 AND card.kind = 'gpu' AND len(card.memory_gb) > 1 THEN devices[1].memory_gb END
            AS size
    FROM with_setups('trusted_speeds') AS setup
    LEFT JOIN known_devices AS card ON card.name = devices[1].name
    WHERE model IS NOT NULL AND hardware IS NOT NULL AND value > 0
),
figures AS (
    SELECT
        *,
        (value + coalesce(value_max, value)) / 2 AS speed,
        coalesce(bound, 'about') = 'about' AND coalesce(statistic, 'mean') IN ('mean', 'median', 'p50') AS typical,
        coalesce(lower(nullif(nullif(author, '[deleted]'), '')), report_id) AS reporter,
        -- Two people do measure the same four digits, so one who gives a name and words of their own is believed.
        basis = 'cited' OR (reporter = report_id AND length(trim(replace(value::VARCHAR, '.', ''), '0')) >= 4)
            AS is_no_coincidence
    FROM with_sources('setups')
),
marked AS (
    SELECT
        *,
        -- Not the placement: a copy often lacks the command that showed it.
        hash(quant, engine, metric, scope, concurrency, speculative, depth_from, value, value_max) AS figure,
        hash(figure, coalesce(followed_by, hash(id))) AS as_followed,
        hash(figure, coalesce(preceded_by, hash(id))) AS as_preceded,
        hash(figure, prompt_cache, size, reporter) AS as_retold
    FROM figures
)
SELECT
    id, report_id, run_id, post_id, start_char, end_char, model, hardware,
    -- Reports that leave the size out join those that give it, unless those give different sizes.
    CASE WHEN min(size) OVER rig < max(size) OVER rig OR bool_and(size IS NOT NULL) OVER rig THEN size END AS memory_gb,
    quant, bits, placement, metric, scope, concurrency, speculative, prompt_cache, depth_from,
    speed, value, value_max, unit, bound, statistic, typical, basis, headline,
    CASE
        WHEN basis = 'cited' AND bool_or(basis = 'measured') OVER near THEN 'echo'
        WHEN first_value(report_id) OVER followed <> report_id
            OR first_value(report_id) OVER preceded <> report_id
            OR first_value(report_id) OVER retold <> report_id
            OR (is_no_coincidence AND first_value(report_id) OVER equal <> report_id)
            THEN 'repost'
    END AS duplicate,
    devices, engine, engine_version, backend, kv_k, kv_v, context, depth, host_cpu, host_ram_gb, workload, flags,
    confidence, status, reporter, author, created, link, quote
FROM marked
WINDOW
    rig AS (PARTITION BY model, hardware),
    equal AS (PARTITION BY model, hardware, figure ORDER BY basis = 'cited', created, report_id),
    followed AS (PARTITION BY model, hardware, as_followed ORDER BY basis = 'cited', created, report_id),
    preceded AS (PARTITION BY model, hardware, as_preceded ORDER BY basis = 'cited', created, report_id),
    retold AS (PARTITION BY model, hardware, as_retold ORDER BY basis = 'cited', created, report_id),
    near AS (PARTITION BY model, hardware, metric ORDER BY ln(speed) RANGE BETWEEN 0.03 PRECEDING AND 0.03 FOLLOWING);
COMMENT ON VIEW speed_figures IS 'The trusted speeds that name a model and hardware: what answers are made of';
COMMENT ON COLUMN speed_figures.hardware IS 'The rig as text: RTX 3090, 2x RTX 3090 + Tesla P40, several RTX 3090';
COMMENT ON COLUMN speed_figures.devices IS 'The rig as a list of name, count and memory_gb';
COMMENT ON COLUMN speed_figures.memory_gb IS
    'The memory of a card that comes in several sizes, where reports tell them apart';
COMMENT ON COLUMN speed_figures.scope IS
    'stream, or aggregate for a sum over requests; null if there were several and it is unsaid';
COMMENT ON COLUMN speed_figures.concurrency IS 'Requests at once; unstated counts as 1, but for an aggregate';
COMMENT ON COLUMN speed_figures.speculative IS 'Whether tokens were drafted; unstated counts as false';
COMMENT ON COLUMN speed_figures.prompt_cache IS 'warm or cold; unstated counts as cold';
COMMENT ON COLUMN speed_figures.depth_from IS
    'Where the band of depths starts: 0, 8000, 32000 or 128000; unstated counts as 0';
COMMENT ON COLUMN speed_figures.speed IS 'The number in `unit`; the middle of a range';
COMMENT ON COLUMN speed_figures.typical IS 'False for a bound, a peak, a low or a percentile';
COMMENT ON COLUMN speed_figures.duplicate IS 'repost or echo if another report has this figure already; else null';
COMMENT ON COLUMN speed_figures.reporter IS 'The author, or the report if it has none';

CREATE VIEW left_out_speeds AS
WITH untrusted AS (
    SELECT
        *,
        CASE
            WHEN status = 'rejected' THEN 'rejected'
            WHEN basis = 'estimated' THEN 'estimated'
            WHEN id NOT IN (SELECT id FROM trusted_speeds) THEN 'doubtful'
            WHEN model IS NULL OR coalesce(len(hardware), 0) = 0 OR value <= 0 THEN 'incomplete'
        END AS reason
    FROM all_measurements
)
SELECT
    id, post_id, reason, model, hardware, devices, quant, engine, placement, metric, depth_from, value, unit,
    confidence, doubts
FROM with_setups('untrusted')
WHERE reason IS NOT NULL AND unit IN ('tok/s', 's');
COMMENT ON VIEW left_out_speeds IS 'The speeds and first-token times that are in no answer';
COMMENT ON COLUMN left_out_speeds.reason IS 'rejected, estimated, doubtful, or incomplete (no model or no hardware)';
COMMENT ON COLUMN left_out_speeds.hardware IS 'The rig as text';

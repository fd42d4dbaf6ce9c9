-- A row is only held against others of its model and rig, so `source` may be the measurements of some of those.
-- A doubtful figure still shows that a trusted one beside it is one side of an A/B, or the before of a fix.
CREATE OR REPLACE MACRO figures_of(source) AS TABLE
WITH likely AS (
    SELECT * EXCLUDE (unknown_fields, doubts), is_trusted(status, confidence) AS trusted
    FROM query_table(source)
    WHERE unit IN ('tok/s', 's') AND basis <> 'estimated' AND (trusted OR confidence >= 0.5)
),
setups AS (
    SELECT
        setup.*,
        CASE WHEN len(devices) = 1 AND card.kind = 'gpu' AND len(card.memory_gb) > 1 THEN devices[1].memory_gb END
            AS size,
        -- A shallow decode speed hardly depends on the depth. All else does.
        list_sort(settings_of(backend, engine_version, kv_k, kv_v, context, workload, flags) || CASE
            WHEN depth > 0 AND (depth_from > 0 OR metric <> 'decode') THEN ['depth=' || depth] ELSE []
        END) AS settings
    FROM with_setups('likely') AS setup
    LEFT JOIN known_devices AS card ON card.name = devices[1].name
    WHERE model IS NOT NULL AND hardware IS NOT NULL AND value > 0 AND flaw IS NULL
),
sourced AS (
    SELECT
        *,
        (value + coalesce(value_max, value)) / 2 AS speed,
        reporter_of(author, report_id) AS reporter,
        regexp_matches(coalesce(statistic, ''), '^p\d') AND statistic <> 'p50' OR 'aside' IN remarks AS is_aside,
        coalesce(bound, 'about') = 'about' AND coalesce(statistic, '') NOT IN ('min', 'max') AND NOT is_aside
            AS typical,
        hash(size, quant, metric, scope, concurrency, speculative, prompt_cache, depth_from) AS run_kind,
        -- A draft that the rules missed is no fix, and a wait is no speed.
        if(unit = 'tok/s' AND 'drafting' NOT IN remarks AND NOT is_aside, speed, NULL) AS rival
    FROM with_sources('setups')
),
weighed AS (
    SELECT
        *,
        max(rival) OVER (PARTITION BY model, hardware, run_kind, report_id) / speed AS behind_in_report,
        max(rival) OVER (PARTITION BY model, hardware, run_kind, reporter) / speed AS behind_own_best,
        'trouble' IN remarks AND 'after' NOT IN remarks AND (pace < 0.35 OR behind_own_best > 2) AS is_broken,
        'before' IN remarks AND behind_in_report > 1.05 AS is_before
    FROM sourced
),
judged AS (
    SELECT * REPLACE (CASE
        WHEN caveat IS NOT NULL THEN nullif(caveat, 'typical')
        WHEN is_broken THEN 'broken'
        -- Where someone tells of a fault or a fix, their best figure is the outcome.
        WHEN is_before OR behind_own_best > 1.25 AND bool_or(is_broken OR is_before OR 'after' IN remarks)
            OVER (PARTITION BY model, hardware, run_kind, reporter) THEN 'superseded'
        WHEN pace < 0.2 THEN 'slow'
    END AS caveat)
    FROM weighed
),
figures AS (
    SELECT
        *,
        hash(
            report_id, size, quant, placement, offloaded, metric, scope, concurrency, speculative, prompt_cache,
            depth_from, caveat
        ) AS in_report,
        -- Two people do measure the same four digits, so one who gives a name and words of their own is believed.
        basis = 'cited' OR (reporter = report_id AND length(trim(replace(value::VARCHAR, '.', ''), '0')) >= 4)
            AS is_no_coincidence
    FROM judged
),
-- What a report's like runs all have is not what its author compares.
shared AS (
    SELECT
        model AS of_model, hardware AS of_rig, in_report AS of_report, engine AS of_engine,
        list_reduce(list(DISTINCT settings), lambda common, other: list_intersect(common, other)) AS shared_settings,
        count(*) OVER (PARTITION BY model, hardware, in_report) > 1 AS engines_differ
    FROM figures
    GROUP BY model, hardware, in_report, engine
),
marked AS (
    SELECT
        figures.*, engines_differ,
        nullif(array_to_string(list_filter(settings, lambda one: NOT list_contains(shared_settings, one)), ' '), '')
            AS variant,
        -- Not the placement: a copy often lacks the command that showed it.
        hash(quant, engine, metric, scope, concurrency, speculative, depth_from, value, value_max) AS figure,
        hash(figure, coalesce(followed_by, hash(id))) AS as_followed,
        hash(figure, coalesce(preceded_by, hash(id))) AS as_preceded,
        hash(figure, prompt_cache, size, reporter) AS as_retold,
        (NOT trusted, basis = 'cited', created, report_id) AS precedence
    FROM figures
    JOIN shared
        ON of_model = model AND of_rig = hardware AND of_report = in_report AND of_engine IS NOT DISTINCT FROM engine
)
SELECT
    id, report_id, run_id, post_id, start_char, end_char, model, hardware,
    -- Reports that leave the size out join those that give it, unless those give different sizes.
    CASE WHEN min(size) OVER rig < max(size) OVER rig OR bool_and(size IS NOT NULL) OVER rig THEN size END AS memory_gb,
    quant, bits, placement, metric, scope, concurrency, speculative, prompt_cache, depth_from,
    offloaded, caveat, variant, engines_differ, settings, cards, rig_memory_gb,
    speed, value, value_max, unit, bound, statistic, typical, is_aside, basis, headline,
    CASE
        WHEN basis = 'cited' AND bool_or(basis = 'measured' AND trusted) OVER near THEN 'echo'
        WHEN first_value(report_id) OVER followed <> report_id
            OR first_value(report_id) OVER preceded <> report_id
            OR first_value(report_id) OVER retold <> report_id
            OR (is_no_coincidence AND first_value(report_id) OVER equal <> report_id)
            THEN 'repost'
    END AS duplicate,
    devices, engine, engine_version, backend, kv_k, kv_v, context, depth, host_cpu, host_ram_gb, workload, flags,
    confidence, status, trusted, reporter, author, created, link, quote
FROM marked
WINDOW
    rig AS (PARTITION BY model, hardware, trusted),
    equal AS (PARTITION BY model, hardware, figure ORDER BY precedence),
    followed AS (PARTITION BY model, hardware, as_followed ORDER BY precedence),
    preceded AS (PARTITION BY model, hardware, as_preceded ORDER BY precedence),
    retold AS (PARTITION BY model, hardware, as_retold ORDER BY precedence),
    near AS (PARTITION BY model, hardware, metric ORDER BY ln(speed) RANGE BETWEEN 0.03 PRECEDING AND 0.03 FOLLOWING);
COMMENT ON MACRO TABLE figures_of IS 'The rows of likely_figures for some models and rigs';

CREATE VIEW likely_figures AS FROM figures_of('measurements');
COMMENT ON VIEW likely_figures IS 'speed_figures, and the doubtful ones with a confidence of 0.5 or more';
COMMENT ON COLUMN likely_figures.trusted IS 'True if it is in trusted_speeds';
COMMENT ON COLUMN likely_figures.hardware IS 'The rig as text: RTX 3090, 2x RTX 3090 + Tesla P40, several RTX 3090';
COMMENT ON COLUMN likely_figures.devices IS 'The rig as a list of name, count and memory_gb';
COMMENT ON COLUMN likely_figures.memory_gb IS
    'The memory of a card that comes in several sizes, where reports tell them apart';
COMMENT ON COLUMN likely_figures.scope IS
    'stream, or aggregate for a sum over requests; null if there were several and it is unsaid';
COMMENT ON COLUMN likely_figures.concurrency IS
    'Requests at once; unstated counts as 1, but for a sum or in a load test';
COMMENT ON COLUMN likely_figures.speculative IS 'Whether tokens were drafted; unstated counts as false';
COMMENT ON COLUMN likely_figures.prompt_cache IS 'warm or cold; unstated counts as cold';
COMMENT ON COLUMN likely_figures.depth_from IS
    'Where the band of depths starts: 0, 8000, 32000, 128000 or 200000; unstated counts as 0';
COMMENT ON COLUMN likely_figures.placement IS
    'gpu, hybrid, cpu or cloud; hybrid too where the weights outgrow the cards';
COMMENT ON COLUMN likely_figures.offloaded IS
    'What of a mixture of experts is on the host: experts or layers, if told; probably, if only sizes suggest any';
COMMENT ON COLUMN likely_figures.settings IS 'Backend, KV type, flags and the like, as a list of name=value';
COMMENT ON COLUMN likely_figures.variant IS 'The settings that set it apart from like runs in its report';
COMMENT ON COLUMN likely_figures.engines_differ IS 'True if its report has a like run on another engine';
COMMENT ON COLUMN likely_figures.speed IS 'The number in `unit`; the middle of a range';
COMMENT ON COLUMN likely_figures.caveat IS
    'Why it is shown apart: broken, superseded by a fix, or slow (a fifth of what the hardware does, or less)';
COMMENT ON COLUMN likely_figures.typical IS 'False for a bound, a peak, a low, and what `is_aside`';
COMMENT ON COLUMN likely_figures.is_aside IS 'True for a percentile or an inter-token latency: another measure';
COMMENT ON COLUMN likely_figures.duplicate IS 'repost or echo if another report has this figure already; else null';
COMMENT ON COLUMN likely_figures.reporter IS 'The author, or the report if it has none';

CREATE VIEW speed_figures AS FROM likely_figures WHERE trusted;
COMMENT ON VIEW speed_figures IS
    'The trusted, possible speeds that name a model and hardware: what answers are made of';

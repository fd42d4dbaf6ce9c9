CREATE OR REPLACE MACRO ratio_bound(baseline, candidate) AS CASE
    WHEN baseline = candidate THEN 'unknown'
    WHEN candidate IS NOT NULL THEN candidate
    WHEN baseline = 'at_least' THEN 'at_most'
    WHEN baseline = 'at_most' THEN 'at_least'
END;
COMMENT ON MACRO ratio_bound IS 'What the bounds of two figures leave of their ratio: at_least, at_most or unknown';

CREATE OR REPLACE MACRO pair_speeds(source, by_bits := false, by_engine := true) AS TABLE
WITH vague_devices AS (
    SELECT name FROM known_devices WHERE name = 'CPU' OR (kind <> 'cpu' AND bandwidth_gb_s IS NULL)
),
scoped AS (
    SELECT
        figure.* REPLACE (false AS engines_differ), compared AS differing,
        CASE
            -- A wait says nothing without the prompt's length, which varies within a band.
            WHEN metric = 'ttft' THEN report_id
            -- With no quant, or a name as vague as "70B" or "CPU", runs are known to be alike only within one report.
            WHEN quant IS NULL
                OR (known.name IS NULL AND NOT regexp_matches(model, '^\pL.*\d[BMT]\b'))
                OR compared <> 'hardware' AND (hardware LIKE '%several %' OR hardware IN (FROM vague_devices))
                THEN report_id
            -- The host sets an offloaded run's speed.
            WHEN placement = 'hybrid' THEN reporter
        END AS only_within
    FROM query_table(source) AS figure
    LEFT JOIN known_models AS known ON known.name = model
    CROSS JOIN (VALUES ('hardware'), ('engine'), ('quant')) AS kinds(compared)
    WHERE caveat IS NULL
),
sides AS (
    SELECT
        apart.differing AS compared,
        CASE compared WHEN 'hardware' THEN hardware WHEN 'engine' THEN engine ELSE quant END AS side,
        {
            'model': model,
            'hardware': CASE WHEN compared <> 'hardware' THEN hardware END,
            'memory_gb': CASE WHEN compared <> 'hardware' THEN memory_gb END,
            'quant': CASE WHEN compared <> 'quant' THEN quant END,
            'engine': CASE WHEN compared <> 'engine' THEN engine END,
            'placement': placement, 'metric': metric, 'unit': unit, 'scope': scope, 'concurrency': concurrency,
            'speculative': speculative, 'prompt_cache': prompt_cache, 'depth_from': depth_from,
            'offloaded': offloaded, 'variant': variant
        } AS setup,
        apart.only_within, median, bound, cited, doubtful, reporters, reporter_names, measurement_ids
    FROM pool_speeds(
        'scoped', by_bits := by_bits, by_engine := by_engine, apart_by := struct_pack(differing, only_within)
    )
)
SELECT
    base.compared, base.side AS baseline, other.side AS candidate, unnest(base.setup),
    base.median AS baseline_median, other.median AS candidate_median, other.median / base.median AS ratio,
    ratio_bound(base.bound, other.bound) AS bound, base.bound AS baseline_bound, other.bound AS candidate_bound,
    base.cited AS baseline_cited, other.cited AS candidate_cited, base.doubtful OR other.doubtful AS doubtful,
    base.reporters AS baseline_reporters, other.reporters AS candidate_reporters,
    list_sort(list_distinct(base.reporter_names || other.reporter_names)) AS reporter_names,
    NULL::VARCHAR AS also_differs,
    base.measurement_ids || other.measurement_ids AS measurement_ids
FROM sides AS base
JOIN sides AS other
    ON base.compared = other.compared AND base.side <> other.side
    AND base.setup IS NOT DISTINCT FROM other.setup AND base.only_within IS NOT DISTINCT FROM other.only_within;
COMMENT ON MACRO TABLE pair_speeds IS 'Pairs of groups that differ in one thing only, from rows of speed_figures';

CREATE OR REPLACE MACRO middle_log(figure) AS CASE
    WHEN median(figure) - quantile_disc(figure, 0.5) <= ln(1.5) / 2 THEN median(figure)
    WHEN median(figure) > 0 THEN quantile_disc(figure, 0.5)
    ELSE -quantile_disc(-figure, 0.5)
END;
COMMENT ON MACRO middle_log IS 'The median; but of two middle logarithms over 1.5 times apart, the one nearer to 0';

CREATE OR REPLACE MACRO is_mixed(figure) AS
    least(count(*) FILTER (figure > ln(1.05)), count(*) FILTER (figure < -ln(1.05))) >= count(*) / 4;
COMMENT ON MACRO is_mixed IS 'Whether a quarter of these logarithms of ratios lie clearly on each side of 0';

-- The median is taken of logarithms, so that A against B is exactly the inverse of B against A. One person's many pairs
-- count once, and a pair that rests on a bound or a peak counts only for want of a better one.
CREATE OR REPLACE MACRO pool_pairs(source) AS TABLE
SELECT
    compared, baseline, candidate, metric, scope,
    exp(if(is_mixed(log_ratio), median(log_ratio), middle_log(log_ratio))) AS ratio,
    min(low) AS low, max(high) AS high, sum(pairs)::BIGINT AS pairs,
    len(list_distinct(flatten(list(reporter_names)))) AS people,
    is_mixed(log_ratio) AS mixed,
    CASE
        WHEN min(least_bound) = max(greatest_bound) THEN min(least_bound) WHEN count(least_bound) > 0 THEN 'unknown'
    END AS bound,
    bool_or(cited) AS cited, bool_or(doubtful) AS doubtful, 'reported' AS basis
FROM (
    SELECT
        compared, baseline, candidate, metric, scope, reporter_names,
        median(ln(ratio)) AS log_ratio, min(ratio) AS low, max(ratio) AS high, count(*) AS pairs,
        min(bound) AS least_bound, max(bound) AS greatest_bound, bool_or(baseline_cited OR candidate_cited) AS cited,
        bool_or(doubtful) AS doubtful
    FROM (
        FROM query_table(source)
        QUALIFY bound IS NULL
            OR bool_and(bound IS NOT NULL) OVER (PARTITION BY compared, baseline, candidate, metric, scope)
    )
    GROUP BY ALL
)
GROUP BY ALL;
COMMENT ON MACRO TABLE pool_pairs IS 'One ratio for each two sides and metric, from rows of speed_pairs';

CREATE VIEW speed_pairs AS FROM pair_speeds('speed_figures');
COMMENT ON VIEW speed_pairs IS 'Groups of runs that differ only in hardware, engine or quant; each pair in both orders';
COMMENT ON COLUMN speed_pairs.compared IS 'What differs: hardware, engine or quant. That column is null';
COMMENT ON COLUMN speed_pairs.baseline IS 'The rig, engine or quant that counts as 1';
COMMENT ON COLUMN speed_pairs.candidate IS 'The one that is set against it';
COMMENT ON COLUMN speed_pairs.baseline_median IS 'The baseline''s median, in `unit`';
COMMENT ON COLUMN speed_pairs.candidate_median IS 'The candidate''s median, in `unit`';
COMMENT ON COLUMN speed_pairs.ratio IS 'The candidate over the baseline. Above 1 is faster, but for ttft';
COMMENT ON COLUMN speed_pairs.bound IS 'at_least, at_most or unknown if a side is only a bound or a peak; else null';
COMMENT ON COLUMN speed_pairs.baseline_bound IS
    'at_least or at_most if the baseline''s median is only a bound or a peak';
COMMENT ON COLUMN speed_pairs.candidate_bound IS 'The same for the candidate';
COMMENT ON COLUMN speed_pairs.baseline_cited IS 'True if nobody behind the baseline''s median measured it';
COMMENT ON COLUMN speed_pairs.candidate_cited IS 'The same for the candidate';
COMMENT ON COLUMN speed_pairs.also_differs IS 'The settings that were changed along with the compared one';
COMMENT ON COLUMN speed_pairs.baseline_reporters IS 'The reporters behind the baseline''s median';
COMMENT ON COLUMN speed_pairs.candidate_reporters IS 'The reporters behind the candidate''s median';

CREATE VIEW speed_ratios AS FROM pool_pairs('speed_pairs');
COMMENT ON VIEW speed_ratios IS 'One rig, engine or quant against another, as `compare` prints it';
COMMENT ON COLUMN speed_ratios.ratio IS
    'The median over people of their pairs'' ratios. Above 1 is faster, but for ttft. If `mixed`, it is not typical';
COMMENT ON COLUMN speed_ratios.low IS 'The lowest ratio of a pair';
COMMENT ON COLUMN speed_ratios.high IS 'The highest ratio of a pair';
COMMENT ON COLUMN speed_ratios.pairs IS 'How many pairs of like setups the ratio rests on';
COMMENT ON COLUMN speed_ratios.people IS 'How many reporters are behind those pairs';
COMMENT ON COLUMN speed_ratios.mixed IS 'True if each side is over 5% ahead for a quarter of the people or more';
COMMENT ON COLUMN speed_ratios.basis IS 'reported; only `compare` adds rows that are estimated';
COMMENT ON COLUMN speed_ratios.cited IS 'True if a side of some pair is only cited from another';
COMMENT ON COLUMN speed_ratios.bound IS
    'at_least, at_most or unknown if every pair rests on a bound or a peak; else null';

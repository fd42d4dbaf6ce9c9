-- Two people with one setup differ by about a quarter. Halfway between figures further apart lies one that nobody got.
CREATE OR REPLACE MACRO middle(figure, unit) AS CASE
    WHEN median(figure) <= 1.125 * quantile_disc(figure, 0.5) THEN median(figure)
    WHEN any_value(unit) = 's' THEN -quantile_disc(-figure, 0.5)
    ELSE quantile_disc(figure, 0.5)
END;
COMMENT ON MACRO middle IS 'The median; but of two middle figures that are over a quarter apart, the slower';

-- `apart_by` is an expression on the rows. Those on which it differs are not pooled, and `apart` gives its value.
CREATE OR REPLACE MACRO pool_speeds(source, by_bits := false, by_engine := false, apart_by := NULL::VARCHAR) AS TABLE
SELECT
    * EXCLUDE (reporter, speed, low, high, bound, cited, doubtful, report_ids, ids),
    middle(speed, unit) AS median, min(low) AS low, max(high) AS high,
    quantile_cont(speed, 0.25) AS q1, quantile_cont(speed, 0.75) AS q3,
    CASE WHEN count(bound) = count(*) AND min(bound) = max(bound) THEN min(bound) END AS bound,
    bool_and(cited) AS cited, bool_or(doubtful) AS doubtful,
    sum(len(report_ids))::BIGINT AS reports, count(*) AS reporters, list_sort(list(reporter)) AS reporter_names,
    list_sort(flatten(list(report_ids))) AS report_ids, list_sort(flatten(list(ids))) AS measurement_ids
FROM (
    -- One figure for each reporter, who may have told of the same setup many times.
    SELECT
        model, hardware, memory_gb,
        CASE WHEN by_bits AND bits IS NOT NULL THEN bits || '-bit' ELSE quant END AS quant,
        CASE WHEN by_engine OR engines_differ THEN engine END AS engine,
        placement, metric, unit, scope, concurrency, speculative, prompt_cache, depth_from, offloaded, caveat, variant,
        apart_by AS apart, reporter,
        coalesce(middle(CASE WHEN typical THEN speed END, unit), middle(speed, unit)) AS speed,
        coalesce(min(value) FILTER (NOT is_aside), min(value)) AS low,
        coalesce(max(coalesce(value_max, value)) FILTER (NOT is_aside), max(coalesce(value_max, value))) AS high,
        CASE
            WHEN bool_and(bound IS NOT DISTINCT FROM 'at_least' OR statistic IS NOT DISTINCT FROM 'min') THEN 'at_least'
            WHEN bool_and(bound IS NOT DISTINCT FROM 'at_most' OR statistic IS NOT DISTINCT FROM 'max') THEN 'at_most'
        END AS bound,
        bool_and(basis = 'cited') AS cited, NOT bool_and(trusted) AS doubtful,
        list(DISTINCT report_id) AS report_ids, list(id) AS ids
    FROM query_table(source)
    WHERE duplicate IS NULL
    GROUP BY ALL
)
GROUP BY ALL;
COMMENT ON MACRO TABLE pool_speeds IS 'Groups of like runs, from rows of speed_figures';

-- A doubtful figure never moves a trusted median, nor stands beside a trusted figure of its kind.
CREATE OR REPLACE MACRO with_stand_ins(source) AS TABLE
WITH answering AS (FROM query_table(source) WHERE trusted AND caveat IS NULL AND duplicate IS NULL)
FROM query_table(source) WHERE trusted
UNION ALL
FROM query_table(source)
ANTI JOIN answering USING (metric, speculative, prompt_cache, depth_from)
WHERE NOT trusted AND confidence >= 0.75 AND caveat IS NULL AND duplicate IS NULL;
COMMENT ON MACRO TABLE with_stand_ins IS
    'The trusted rows of some likely_figures and, for each kind of run that those lack, the nearly trusted ones';

CREATE VIEW speed_groups AS SELECT * EXCLUDE (apart) FROM pool_speeds('speed_figures');
COMMENT ON VIEW speed_groups IS 'One row for each group of like runs, as `speeds` prints it';
COMMENT ON COLUMN speed_groups.engine IS 'The engine, where a report compares several; else null';
COMMENT ON COLUMN speed_groups.caveat IS 'broken, superseded or slow for runs that are not typical; else null';
COMMENT ON COLUMN speed_groups.median IS 'The `middle` over reporters of each one''s own, in `unit`';
COMMENT ON COLUMN speed_groups.low IS 'The lowest figure';
COMMENT ON COLUMN speed_groups.high IS 'The highest figure';
COMMENT ON COLUMN speed_groups.q1 IS 'The first quartile over reporters';
COMMENT ON COLUMN speed_groups.q3 IS 'The third quartile over reporters';
COMMENT ON COLUMN speed_groups.bound IS 'at_least if every figure is a lower bound or a low; at_most for the reverse';
COMMENT ON COLUMN speed_groups.cited IS 'True if no reporter measured it: all pass on another''s figure';
COMMENT ON COLUMN speed_groups.doubtful IS 'True if a figure is not trusted: only where likely_figures were pooled';
COMMENT ON COLUMN speed_groups.reports IS 'How many reports, less reposts and echoes';
COMMENT ON COLUMN speed_groups.reporters IS 'How many authors; a report with no author counts as one';
COMMENT ON COLUMN speed_groups.reporter_names IS 'The reporters behind the figure';
COMMENT ON COLUMN speed_groups.report_ids IS 'The reports behind the figure';
COMMENT ON COLUMN speed_groups.measurement_ids IS 'The rows behind the figure';

CREATE VIEW speed_groups_by_bits AS
SELECT * EXCLUDE (apart) FROM pool_speeds('speed_figures', by_bits := true);
COMMENT ON VIEW speed_groups_by_bits IS 'speed_groups with the quants of one width pooled, as in `speeds --by bits`';
COMMENT ON COLUMN speed_groups_by_bits.quant IS 'The width of the weights, such as 4-bit';

-- A larger ubatch needs memory that layers must give up, a backend has its own build and the options that suit it, and a
-- draft has its own options.
CREATE OR REPLACE MACRO moves_with(setting, other) AS CASE setting
    WHEN 'ubatch' THEN other IN ('batch', 'cpu_moe_layers', 'gpu_layers')
    WHEN 'batch' THEN other = 'ubatch'
    WHEN 'backend' THEN other IN ('build', 'device', 'flash_attention', 'batch', 'ubatch')
    WHEN 'speculative' THEN starts_with(other, 'draft_')
    ELSE false
END;
COMMENT ON MACRO moves_with IS 'Whether a change of one setting brings a change of the other with it';

CREATE OR REPLACE MACRO pair_settings(source) AS TABLE
WITH runs AS (
    SELECT
        report_id, reporter,
        {
            'model': model, 'hardware': hardware, 'memory_gb': memory_gb, 'quant': quant, 'engine': engine,
            'placement': placement, 'metric': metric, 'unit': unit, 'scope': scope, 'concurrency': concurrency,
            'prompt_cache': prompt_cache, 'depth_from': depth_from
        } AS setup,
        settings || ['speculative=' || speculative] AS own,
        coalesce(middle(CASE WHEN typical THEN speed END, unit), middle(speed, unit)) AS median,
        CASE
            WHEN bool_and(bound IS NOT DISTINCT FROM 'at_least' OR statistic IS NOT DISTINCT FROM 'min') THEN 'at_least'
            WHEN bool_and(bound IS NOT DISTINCT FROM 'at_most' OR statistic IS NOT DISTINCT FROM 'max') THEN 'at_most'
        END AS limited,
        bool_and(basis = 'cited') AS cited, NOT bool_and(trusted) AS doubtful,
        any_value(offloaded) AS offloaded, list(id ORDER BY id) AS ids
    FROM query_table(source)
    -- The "before" of a fix is one side of an A/B.
    WHERE duplicate IS NULL AND coalesce(caveat, 'superseded') = 'superseded'
    GROUP BY ALL
    -- Figures this far apart differ in something that was not read, such as the depth, and are no one side.
    HAVING coalesce(max(speed) FILTER (typical) <= 1.5 * min(speed) FILTER (typical), true)
),
changes AS (
    SELECT
        base, other,
        list_filter(base.own, lambda one: NOT list_contains(other.own, one)) AS dropped,
        list_filter(other.own, lambda one: NOT list_contains(base.own, one)) AS added
    FROM runs AS base
    JOIN runs AS other ON base.report_id = other.report_id AND base.setup IS NOT DISTINCT FROM other.setup
),
candidates AS (
    SELECT
        *, split_part(baseline, '=', 1) AS compared,
        list_filter(added, lambda one: split_part(one, '=', 1) = split_part(baseline, '=', 1))[1] AS candidate,
        list_filter(
            list_distinct(list_transform(dropped || added, lambda one: split_part(one, '=', 1))),
            lambda name: name <> split_part(baseline, '=', 1)
        ) AS others
    FROM (SELECT *, unnest(dropped) AS baseline FROM changes)
)
SELECT
    compared, baseline, candidate, base.report_id, unnest(base.setup),
    compared <> 'speculative' AND list_contains(base.own, 'speculative=true') AS speculative, base.offloaded,
    list_filter(base.own, lambda one: starts_with(one, 'depth='))[1] AS variant,
    base.median AS baseline_median, other.median AS candidate_median, other.median / base.median AS ratio,
    ratio_bound(base.limited, other.limited) AS bound, base.limited AS baseline_bound, other.limited AS candidate_bound,
    base.cited AS baseline_cited, other.cited AS candidate_cited, base.doubtful OR other.doubtful AS doubtful,
    1 AS baseline_reporters, 1 AS candidate_reporters,
    [base.reporter] AS reporter_names, nullif(array_to_string(list_sort(others), ', '), '') AS also_differs,
    base.ids || other.ids AS measurement_ids
FROM candidates
WHERE candidate IS NOT NULL AND compared <> 'depth'
    AND len(list_filter(others, lambda name: NOT moves_with(compared, name))) = 0
-- Where a report has pairs that differ in less, those are the ones.
QUALIFY len(others) = min(len(others)) OVER (PARTITION BY base.report_id, base.setup, baseline, candidate);
COMMENT ON MACRO TABLE pair_settings IS 'Runs of one report that differ in one setting, from rows of likely_figures';

-- A doubt is mostly about the model, rig or quant. Both sides of a pair share those, so its ratio holds all the same.
CREATE OR REPLACE MACRO pairs_in_settings(trusted, confidence) AS trusted OR confidence >= 0.65;
COMMENT ON MACRO pairs_in_settings IS 'Whether a row of likely_figures is sure enough for setting_pairs';

CREATE VIEW setting_pairs AS
WITH sure_enough AS (FROM likely_figures WHERE pairs_in_settings(trusted, confidence))
FROM pair_settings('sure_enough');
COMMENT ON VIEW setting_pairs IS 'Runs of one report that differ only in one setting; each pair in both orders';
COMMENT ON COLUMN setting_pairs.compared IS 'The setting: backend, kv, speculative, build, context, workload or a flag';
COMMENT ON COLUMN setting_pairs.baseline IS 'The name=value that counts as 1';
COMMENT ON COLUMN setting_pairs.variant IS 'The depth that both runs have, where it matters';

CREATE VIEW setting_ratios AS FROM pool_pairs('setting_pairs');
COMMENT ON VIEW setting_ratios IS 'What a setting buys, as `compare` prints it';

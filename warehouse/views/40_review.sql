CREATE OR REPLACE TABLE measurement_estimates (id VARCHAR, setup UBIGINT, expected DOUBLE);
COMMENT ON TABLE measurement_estimates IS
    'The trusted, unreviewed speeds as the last ingest held them against the estimate. It may lack rows';
COMMENT ON COLUMN measurement_estimates.id IS 'The row''s id';
COMMENT ON COLUMN measurement_estimates.setup IS 'A digest of the row as it was then';
COMMENT ON COLUMN measurement_estimates.expected IS 'The estimate, if the speed is far off it; else null';

CREATE OR REPLACE MACRO digested_speeds() AS TABLE
SELECT
    id,
    md5_number_lower(
        row(value, metric, model, hardware, quant, placement, depth, concurrency, scope, flags, rules)::VARCHAR
    ) AS setup
FROM trusted_speeds JOIN readings USING (post_id)
WHERE status = 'unreviewed';
COMMENT ON MACRO TABLE digested_speeds IS 'The rows that measurement_estimates should have';

-- Errors count as in benchmarks/review_order.py: a missing answer 1, a false one 2, and one that is off up to 2.
CREATE OR REPLACE MACRO error_between(speed, other) AS 2 * least(abs(log2(speed / other)), 1);
COMMENT ON MACRO error_between IS 'How wrong an answer is that gives one speed for another: 2 at a factor of two';

-- `source` must have all the rows of its models, as each is held against the others.
CREATE OR REPLACE MACRO effects_of(source) AS TABLE
WITH speeds AS (
    SELECT
        setup.id, post_id, report_id, status, confidence, model, hardware, unit, basis, flaw, doubts,
        greatest((value + coalesce(value_max, value)) / 2, 1e-9) AS speed,
        reporter_of(author, report_id) AS reporter,
        model IS NOT NULL AND hardware IS NOT NULL AS is_complete,
        basis <> 'estimated' AND (status <> 'unreviewed' OR confidence >= $TRUSTED_CONFIDENCE) AS is_trusted,
        is_trusted AND is_complete AND flaw IS NULL AND coalesce(caveat, 'typical') = 'typical' AS is_shown,
        hash(model, hardware, quant, placement, metric, scope, concurrency, speculative, prompt_cache, depth_from)
            AS answer,
        -- Hosts, prompts and batch sizes set all other speeds, and like runs need not share them.
        if(metric = 'decode' AND placement IS DISTINCT FROM 'hybrid', 1.5, 2.5) AS tolerance
    FROM with_setups(source) AS setup
    JOIN (SELECT id AS post_id, author FROM posts_with_rows()) USING (post_id)
    WHERE unit IN ('tok/s', 's')
),
by_reporter AS (
    SELECT
        answer, reporter, count(*) AS own_rows, median(speed) FILTER (is_shown) AS own_speed,
        row_number() OVER (PARTITION BY answer ORDER BY max(confidence) DESC, reporter) AS turn,
        count(own_speed) OVER like_runs AS reporters,
        reporters - (own_speed IS NOT NULL)::INTEGER AS peers,
        CASE WHEN peers = 1 AND own_speed IS NOT NULL THEN sum(own_speed) OVER like_runs - own_speed
            WHEN peers > 0 THEN median(own_speed) OVER like_runs
        END AS peer_speed
    FROM speeds
    GROUP BY answer, reporter
    WINDOW like_runs AS (PARTITION BY answer)
),
compared AS (
    SELECT
        *,
        CASE
            WHEN NOT is_trusted OR status <> 'unreviewed' THEN NULL
            WHEN flaw IN ('impossible', 'too_large') THEN 'hardware'
            WHEN NOT is_shown THEN NULL
            WHEN least(abs(ln(speed / peer_speed)), abs(ln(own_speed / peer_speed))) > ln(tolerance)
                AND peers > 0 THEN 'peers'
            -- Two people who agree outweigh an estimate.
            WHEN expected IS NOT NULL AND peers = 0 THEN 'estimate'
        END AS disagrees_with,
        -- Other people's runs are a far better witness than the estimate, whose range misses one run in five.
        confidence * CASE WHEN disagrees_with IS NULL THEN 1 WHEN disagrees_with = 'peers' THEN 0.55 ELSE 0.8 END
            AS chance_right,
        -- The chance that a wrong row, once corrected, is part of an answer. These are shares in labelled posts.
        CASE
            WHEN basis = 'estimated' THEN 0.05
            WHEN is_complete THEN 0.9
            WHEN list_bool_or([contains(doubt, 'none is named') FOR doubt IN doubts]) THEN 0.02
            ELSE 0.4
        END AS chance_mended,
        -- A long sweep of one setup is not as many answers as it has lines.
        least(6 / count(DISTINCT answer) OVER (PARTITION BY model, hardware), 1) AS weight
    FROM speeds
    JOIN by_reporter USING (answer, reporter)
    LEFT JOIN (FROM measurement_estimates SEMI JOIN digested_speeds() USING (id, setup)) USING (id)
)
SELECT
    id, post_id, report_id,
    if(is_complete, weight, 1) / own_rows * CASE
        WHEN status <> 'unreviewed' OR flaw = 'short_prompt' THEN 0
        WHEN is_shown THEN (1 - chance_right) * (
            chance_mended + if(peers = 0, 2, error_between(speed, peer_speed) / reporters)
        )
        ELSE (1 - chance_right) * chance_mended + chance_right * CASE
            WHEN NOT is_complete THEN 0
            WHEN own_speed IS NOT NULL THEN error_between(speed, own_speed) / 2 / reporters
            WHEN peers > 0 THEN error_between(speed, peer_speed) / (peers + 1)
            ELSE 1 / turn
        END
    END AS effect,
    disagrees_with,
    CASE
        WHEN flaw = 'short_prompt' THEN 'no answer takes the prefill speed of so short a prompt'
        WHEN disagrees_with = 'hardware' AND flaw = 'too_large' THEN 'trusted, but the model does not fit its rig'
        WHEN disagrees_with = 'hardware' THEN 'trusted, but faster than its rig can be'
        WHEN disagrees_with = 'estimate' THEN format('trusted, but the estimate is {:g} {}', round(expected, 1), unit)
        WHEN basis = 'estimated' THEN 'read as a guess, so in no answer'
        WHEN NOT is_complete THEN 'in no answer until it has ' || if(model IS NULL, 'a model', 'hardware')
        WHEN peers > 0 THEN format(
            '{} {} {:g} {}',
            CASE WHEN disagrees_with = 'peers' THEN 'trusted, but' WHEN is_shown THEN 'in an answer where'
                ELSE 'would join an answer where' END,
            if(peers = 1, '1 other reporter gets', peers || ' other reporters get'), round(peer_speed, 2), unit
        )
        WHEN is_shown THEN 'an answer rests on its reporter alone'
        WHEN is_trusted THEN 'its run is shown apart'
        WHEN own_speed IS NOT NULL THEN format('would join its reporter''s {:g} {}', round(own_speed, 2), unit)
        ELSE 'would make an answer where there is none'
    END AS why
FROM compared;
COMMENT ON MACRO TABLE effects_of IS 'The rows of review_effects for some rows of measurements';

CREATE VIEW review_effects AS FROM effects_of('measurements');
COMMENT ON VIEW review_effects IS 'For each speed, how far a decision on it is likely to move the answers, and why';
COMMENT ON COLUMN review_effects.effect IS 'The error that a decision is likely to remove; a missing answer counts 1';
COMMENT ON COLUMN review_effects.disagrees_with IS 'For a trusted, unreviewed row: peers, estimate or hardware; or null';
COMMENT ON COLUMN review_effects.why IS 'What the row does to the answers, in words';

-- Grouping by the setup too keeps a run's numbers apart once a correction has given one of them another setup.
CREATE VIEW runs AS
WITH grouped AS (
    SELECT
        run_id, report_id, post_id, model, quant, hardware,
        arg_min(value, start_char) FILTER (metric = 'decode') AS decode,
        arg_min(value, start_char) FILTER (metric = 'prefill') AS prefill,
        arg_min(value, start_char) FILTER (metric = 'end_to_end') AS end_to_end,
        arg_min(value, start_char) FILTER (metric = 'ttft') AS ttft,
        arg_min(value, start_char) FILTER (metric = 'vram') AS vram,
        arg_min(value, start_char) FILTER (metric = 'ram') AS ram,
        arg_min(value, start_char) FILTER (metric = 'power') AS power,
        arg_min(value, start_char) FILTER (metric = 'draft_acceptance') AS draft_acceptance,
        arg_min(
            COLUMNS([
                'scope', 'kv_k', 'kv_v', 'placement', 'host_cpu', 'host_ram_gb', 'engine', 'engine_version', 'backend',
                'context', 'depth', 'concurrency', 'prompt_cache', 'workload', 'caveat', 'flags'
            ]),
            (metric <> 'decode', start_char)
        ),
        min(confidence) FILTER (unit IN ('tok/s', 's')) AS confidence,
        bool_and(is_trusted(status, confidence)) FILTER (unit IN ('tok/s', 's')) AS trusted,
        list(id ORDER BY start_char) AS measurement_ids
    FROM measurements
    WHERE basis <> 'estimated'
    GROUP BY run_id, report_id, post_id, model, quant, hardware
    HAVING bool_or(unit IN ('tok/s', 's'))
)
SELECT grouped.*, created, author, coalesce(url, reddit_link(post_id, thread_id)) AS link
FROM grouped
LEFT JOIN posts_with_rows() AS post ON post.id = post_id;
COMMENT ON VIEW runs IS 'Numbers that were measured together, side by side; estimates are left out';
COMMENT ON COLUMN runs.decode IS 'Generation in tok/s; the low end of a range';
COMMENT ON COLUMN runs.prefill IS 'Prompt processing in tok/s; the low end of a range';
COMMENT ON COLUMN runs.end_to_end IS 'Prompt processing and generation together, in tok/s';
COMMENT ON COLUMN runs.ttft IS 'Seconds to the first token';
COMMENT ON COLUMN runs.vram IS 'GPU memory in use, in GiB';
COMMENT ON COLUMN runs.ram IS 'Host memory in use, in GiB';
COMMENT ON COLUMN runs.power IS 'Power drawn, in W';
COMMENT ON COLUMN runs.draft_acceptance IS 'The share of drafted tokens that were accepted';
COMMENT ON COLUMN runs.confidence IS 'The lowest confidence among the speeds and first-token times';
COMMENT ON COLUMN runs.trusted IS 'True if all its speeds and first-token times are in trusted_speeds';
COMMENT ON COLUMN runs.measurement_ids IS 'The rows that make up the run';

CREATE VIEW left_out_speeds AS
SELECT
    id, post_id,
    CASE
        WHEN status = 'rejected' THEN 'rejected'
        WHEN basis = 'estimated' THEN 'estimated'
        WHEN flaw IS NOT NULL THEN flaw
        WHEN NOT is_trusted(status, confidence) THEN 'doubtful'
        WHEN model IS NULL OR hardware IS NULL OR value <= 0 THEN 'incomplete'
    END AS reason,
    model, hardware, devices, cards, rig_memory_gb, host_cpu, host_ram_gb, quant, engine, backend, placement, metric,
    concurrency, speculative, depth_from, value, unit, confidence, doubts
FROM with_setups('all_measurements')
WHERE reason IS NOT NULL AND unit IN ('tok/s', 's');
COMMENT ON VIEW left_out_speeds IS 'The speeds and first-token times that `speeds` and `compare` do not show';
COMMENT ON COLUMN left_out_speeds.reason IS
    'rejected, estimated, impossible, too_large, short_prompt, doubtful, or incomplete (no model or no hardware)';
COMMENT ON COLUMN left_out_speeds.hardware IS 'The rig as text';

-- A macro's `source` is the name of a table, view or CTE, so that rows can be filtered before they are pooled.

CREATE OR REPLACE MACRO rig_label(devices) AS nullif(array_to_string(list_transform(
    list_sort(devices),
    lambda d: CASE WHEN d.count IS NULL THEN 'several ' WHEN d.count > 1 THEN d.count || 'x ' ELSE '' END || d.name
), ' + '), '');
COMMENT ON MACRO rig_label IS 'A hardware list as text, in one order: 2x RTX 3090 + Tesla P40';

-- People write 8k for both 8,000 and 8,192, so the bands start at the round figures.
CREATE OR REPLACE MACRO band_start(depth) AS CASE
    WHEN depth >= 200000 THEN 200000 WHEN depth >= 128000 THEN 128000 WHEN depth >= 32000 THEN 32000
    WHEN depth >= 8000 THEN 8000 ELSE 0
END;
COMMENT ON MACRO band_start IS 'Where the band of a depth starts: 0 (also for no depth), 8000, 32000, 128000 or 200000';

CREATE VIEW rig_specs AS
SELECT
    devices, rig_label(devices) AS hardware,
    CASE WHEN count(device.count) = count(*) THEN sum(device.count)::INTEGER END AS cards,
    CASE WHEN count(device.count * usual) = count(*) THEN sum(device.count * usual) END AS rig_memory_gb,
    CASE WHEN count(device.count * largest) = count(*) AND bool_and(kind = 'gpu') THEN sum(device.count * largest) END
        AS most_vram_gb,
    CASE WHEN count(bandwidth_gb_s) = count(*) THEN min(bandwidth_gb_s) END AS least_bandwidth_gb_s,
    CASE WHEN count(bandwidth_gb_s) = count(*) THEN sum(most * bandwidth_gb_s) END AS most_bandwidth_gb_s,
    -- Matrix units do up to 16 times the shaders' work; in data-centre cards, whose bandwidth tells them, more.
    CASE WHEN count(fp16_tflops * bandwidth_gb_s) = count(*)
        THEN sum(most * greatest(16 * fp16_tflops, bandwidth_gb_s / 2))
    END AS most_tflops
FROM (
    SELECT
        *, coalesce(device.count, 16) AS most,
        coalesce(device.memory_gb, list_max(known.memory_gb)) AS largest,
        coalesce(device.memory_gb, known.usual_gb, list_max(known.memory_gb)) AS usual
    FROM (SELECT devices, unnest(devices) AS device FROM (SELECT DISTINCT hardware AS devices FROM all_measurements))
    LEFT JOIN known_devices AS known ON known.name = device.name
)
GROUP BY devices;
COMMENT ON VIEW rig_specs IS 'What each reported rig can hold, read and compute';
COMMENT ON COLUMN rig_specs.devices IS 'The rig as a list of name, count and memory_gb';
COMMENT ON COLUMN rig_specs.hardware IS 'The rig as text: RTX 3090, 2x RTX 3090 + Tesla P40, several RTX 3090';
COMMENT ON COLUMN rig_specs.cards IS 'How many devices; null for a bare plural';
COMMENT ON COLUMN rig_specs.rig_memory_gb IS 'The memory of all its devices; of their usual size, where none is stated';
COMMENT ON COLUMN rig_specs.most_vram_gb IS 'The most memory that it can have; null unless all its devices are cards';
COMMENT ON COLUMN rig_specs.least_bandwidth_gb_s IS 'The bandwidth of its slowest device';
COMMENT ON COLUMN rig_specs.most_bandwidth_gb_s IS 'The sum of the bandwidths; a bare plural counts as 16 cards';
COMMENT ON COLUMN rig_specs.most_tflops IS 'A generous ceiling on its arithmetic';

CREATE VIEW measurement_machines AS
SELECT measurement_id, arg_max(known.name, length(known.name)) AS machine
FROM (SELECT measurement_id, replace(lower(text), ' ', '') AS words FROM evidence WHERE field = 'hardware')
JOIN (
    SELECT name, replace(lower(unnest([name] || aliases)), ' ', '') AS spelling
    FROM known_devices WHERE vendor = 'Apple' AND name LIKE 'Mac%'
) AS known ON contains(words, spelling)
GROUP BY measurement_id;
COMMENT ON VIEW measurement_machines IS 'The Mac that a row''s words name, where its hardware may be only the chip';
COMMENT ON COLUMN measurement_machines.machine IS 'MacBook Air, Mac Studio...';

-- A serving benchmark need not print how many requests ran at once. A sum well above each one's speed shows the load.
CREATE OR REPLACE MACRO runs_under_load() AS TABLE
SELECT run_id
FROM extracted
WHERE metric = 'decode' AND concurrency IS NULL
    AND id IN (SELECT measurement_id FROM evidence WHERE field = 'value' AND rule = 'serving benchmark')
GROUP BY run_id
HAVING max(value) FILTER (scope = 'aggregate') > 1.5 * max(value) FILTER (scope IS DISTINCT FROM 'aggregate');
COMMENT ON MACRO TABLE runs_under_load IS 'The runs of load tests that do not say how many requests ran at once';

-- Rougher than `estimate`, and only used to tell a run that is several times too slow.
CREATE OR REPLACE MACRO usual_decode(read_gb, host_share, bandwidth_gb_s) AS
    1 / (0.004 + read_gb * ((1 - host_share) / (0.72 * bandwidth_gb_s) + host_share / 50));
COMMENT ON MACRO usual_decode IS 'The tok/s of one request in a shallow context, if each token reads so many GB';

CREATE OR REPLACE MACRO with_setups(source) AS TABLE
WITH specified AS (
    SELECT
        given.*, rig.* EXCLUDE (hardware), total_params_b, active_params_b,
        -- The gazetteer lists no widths such as 4.25bpw, and no UD- names.
        coalesce(
            known.bits, CASE WHEN known.name IS NULL THEN try_cast(regexp_extract(given.quant, '\d+') AS INTEGER) END
        ) AS bits,
        coalesce(known.bits_per_weight, known.bits, try_cast(regexp_extract(given.quant, '\d+') AS INTEGER)) / 8
            AS bytes,
        -- With no quant named, the widths in common use give a run the benefit of the doubt.
        least(coalesce(bytes, 0.31), widest_bits / 8) AS least_bytes,
        least(coalesce(bytes, 1), widest_bits / 8) AS most_bytes,
        coalesce(
            try_cast(given.flags ->> 'speculative' AS BOOLEAN), try_cast(given.flags ->> 'draft_max' AS DOUBLE) > 0,
            false
        ) AS speculative,
        given.run_id IN (FROM runs_under_load()) AS is_under_load,
        given.status IN ('accepted', 'corrected') AS is_reviewed,
        total_params_b * least_bytes > 1.1 * most_vram_gb AS outgrows_cards,
        -- With no quant named, most people run one of about 4.8 bits.
        least(coalesce(bytes + if(known.bits_per_weight IS NULL, 0.08, 0), 0.6), widest_bits / 8) AS usual_bytes,
        given.placement IS NULL AND total_params_b * usual_bytes > 1.1 * most_vram_gb AS may_outgrow_cards,
        try_cast(given.flags ->> 'cpu_moe' AS BOOLEAN) OR try_cast(given.flags ->> 'cpu_moe_layers' AS DOUBLE) > 0
            AS keeps_experts_on_host
    FROM query_table(source) AS given
    LEFT JOIN known_quants AS known ON known.name = given.quant
    LEFT JOIN known_models ON known_models.name = given.model
    LEFT JOIN rig_specs AS rig ON rig.devices = given.hardware
),
filled AS (
    SELECT * EXCLUDE (is_under_load) REPLACE (
        rig_label(hardware) AS hardware,
        CASE
            WHEN may_outgrow_cards THEN 'hybrid'
            -- "All layers on the GPU" is said of runs whose experts are not.
            WHEN coalesce(placement, 'gpu') = 'gpu' AND NOT is_reviewed AND keeps_experts_on_host AND most_vram_gb > 0
                AND active_params_b < total_params_b THEN 'hybrid'
            ELSE placement
        END AS placement,
        -- With several requests at once, a bare speed may be each one's or their sum.
        CASE
            WHEN concurrency = 1 THEN 'stream'
            ELSE coalesce(scope, CASE WHEN concurrency IS NULL OR metric = 'ttft' THEN 'stream' END)
        END AS scope,
        coalesce(prompt_cache, 'cold') AS prompt_cache,
        -- A sum over an unknown number of requests is not one request.
        coalesce(concurrency, CASE WHEN scope IS DISTINCT FROM 'aggregate' AND NOT is_under_load THEN 1 END)
            AS concurrency
    )
    FROM specified
)
SELECT
    * EXCLUDE (
        total_params_b, active_params_b, bytes, least_bytes, usual_bytes, most_bytes, most_vram_gb,
        least_bandwidth_gb_s, most_bandwidth_gb_s, most_tflops, is_reviewed, outgrows_cards, may_outgrow_cards,
        keeps_experts_on_host
    ),
    band_start(depth) AS depth_from,
    CASE
        WHEN placement IS DISTINCT FROM 'hybrid' THEN NULL
        WHEN keeps_experts_on_host OR (flags ->> 'override_tensor') IS NOT NULL AND active_params_b < total_params_b
            THEN 'experts'
        WHEN try_cast(flags ->> 'gpu_layers' AS DOUBLE) BETWEEN 1 AND 98 AND active_params_b < total_params_b
            THEN 'layers'
        WHEN may_outgrow_cards AND NOT outgrows_cards THEN 'probably'
    END AS offloaded,
    CASE
        WHEN metric = 'prefill' AND depth BETWEEN 1 AND 99 THEN 'short_prompt'
        -- A reviewer outranks a spec, and a service's hardware is hearsay.
        WHEN is_reviewed OR placement = 'cloud' THEN NULL
        -- The rig, the quant or the placement was misread, and nothing tells which.
        WHEN placement = 'gpu' AND outgrows_cards THEN 'too_large'
        WHEN metric = 'decode' AND scope = 'stream'
            AND value * active_params_b * least_bytes > 1.3 * most_bandwidth_gb_s * if(speculative, 4, 1)
            THEN 'impossible'
        WHEN unit = 'tok/s' AND prompt_cache = 'cold' AND value * 2 * active_params_b / 1000 > most_tflops
            THEN 'impossible'
        -- The prompt was cached, or the depth is another figure's.
        WHEN metric = 'ttft' AND prompt_cache = 'cold' AND depth * 2 * active_params_b / 1000 > most_tflops * value
            THEN 'impossible'
    END AS flaw,
    CASE WHEN metric = 'decode' AND concurrency = 1 AND depth_from = 0 AND placement IN ('gpu', 'hybrid') THEN
        coalesce(value_max, value) / usual_decode(
            active_params_b * most_bytes,
            if(placement = 'gpu', 0, greatest(1 - rig_memory_gb / (total_params_b * most_bytes), 0.5)),
            least_bandwidth_gb_s
        )
    END AS pace
FROM filled;
COMMENT ON MACRO TABLE with_setups IS 'Rows with hardware as text, and what is unsaid filled in as answers count it';

-- Sampling and logging do not set a speed, and flags that no gazetteer knows (they start with a dash) may not.
CREATE OR REPLACE MACRO settings_of(backend, engine_version, kv_k, kv_v, context, workload, flags) AS list_filter(
    [
        'backend=' || backend, 'build=' || engine_version, 'context=' || context, 'workload=' || workload,
        'kv=' || CASE WHEN kv_k = kv_v THEN kv_k WHEN coalesce(kv_k, kv_v) IS NOT NULL
            THEN coalesce(kv_k, '?') || '/' || coalesce(kv_v, '?') END
    ] || list_transform(
        map_entries(coalesce(flags, '{}')::MAP(VARCHAR, VARCHAR)),
        lambda flag: CASE WHEN flag.key NOT LIKE '-%' AND flag.key NOT IN (
            'speculative', 'temperature', 'top_p', 'top_k', 'min_p', 'repeat_penalty', 'presence_penalty', 'jinja',
            'warmup', 'priority'
        ) THEN flag.key || '=' || flag.value END
    ),
    lambda setting: setting IS NOT NULL
);
COMMENT ON MACRO settings_of IS 'What may set a run''s speed beside its setup, as a list of name=value';

CREATE OR REPLACE MACRO reporter_of(author, report_id) AS
    coalesce(lower(nullif(nullif(author, '[deleted]'), '')), report_id);
COMMENT ON MACRO reporter_of IS 'The author, or the report if it has none';

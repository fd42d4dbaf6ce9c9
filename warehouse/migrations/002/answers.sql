ALTER TABLE extracted ADD COLUMN caveat VARCHAR;
COMMENT ON COLUMN extracted.caveat IS 'A reviewer''s word on the run: broken, superseded by a fix, or typical after all';

-- A decided row is a struct with the columns of `extracted`.
ALTER TABLE decision_effects ADD COLUMN measurement.caveat VARCHAR;

ALTER TABLE known_models ADD COLUMN layers INTEGER;
ALTER TABLE known_models ADD COLUMN kv_bytes_per_token BIGINT;
ALTER TABLE known_models ADD COLUMN max_context BIGINT;
ALTER TABLE known_models ADD COLUMN widest_bits DOUBLE;
COMMENT ON COLUMN known_models.layers IS 'The language model''s layers';
COMMENT ON COLUMN known_models.kv_bytes_per_token IS 'By how much a 16-bit KV cache grows with each token';
COMMENT ON COLUMN known_models.max_context IS 'The longest context in its configuration, in tokens';
COMMENT ON COLUMN known_models.widest_bits IS 'Its bits per weight in any wider quant, if it was published narrow';

ALTER TABLE known_devices ADD COLUMN usual_gb DOUBLE;
ALTER TABLE known_devices ADD COLUMN fp16_tflops DOUBLE;
COMMENT ON COLUMN known_devices.usual_gb IS 'The size that its bare name means, where that is not the largest';
COMMENT ON COLUMN known_devices.fp16_tflops IS 'The peak of its shaders, without matrix units';

-- The next ingest copies the specs again.
DELETE FROM benchsift_meta WHERE key = 'gazetteers';

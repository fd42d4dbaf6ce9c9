CREATE TABLE taught_names (
    file VARCHAR NOT NULL,
    text VARCHAR NOT NULL
);
COMMENT ON TABLE taught_names IS 'The files of names that ingests have used';
COMMENT ON COLUMN taught_names.file IS 'The file''s name, without its folders';
COMMENT ON COLUMN taught_names.text IS 'Its TOML, as of its last ingest';

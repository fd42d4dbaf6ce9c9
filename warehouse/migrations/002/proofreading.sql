CREATE TABLE proofreaders (
    name VARCHAR NOT NULL,
    examined_at TIMESTAMP NOT NULL,
    score DOUBLE NOT NULL,
    rules_score DOUBLE NOT NULL,
    precision DOUBLE NOT NULL,
    own_posts INTEGER NOT NULL
);
COMMENT ON TABLE proofreaders IS 'The models that have passed the exam of `proofread`';
COMMENT ON COLUMN proofreaders.name IS 'The model''s name, as its server or --proofreader gave it';
COMMENT ON COLUMN proofreaders.examined_at IS 'When it last passed, in UTC';
COMMENT ON COLUMN proofreaders.score IS 'Its `core` F1 in the exam';
COMMENT ON COLUMN proofreaders.rules_score IS 'That of the rules on the same posts';
COMMENT ON COLUMN proofreaders.precision IS 'The share of its rows that were right, smoothed. Its findings'' confidence starts from this';
COMMENT ON COLUMN proofreaders.own_posts IS 'How many of the exam''s posts came from your decisions';

CREATE TABLE proofreader_replies (
    proofreader VARCHAR NOT NULL,
    post_id VARCHAR,
    request VARCHAR NOT NULL,
    texts STRUCT(post_id VARCHAR, text_digest VARCHAR)[] NOT NULL,
    parts JSON NOT NULL,
    answered_at TIMESTAMP NOT NULL,
    state VARCHAR NOT NULL
);
COMMENT ON TABLE proofreader_replies IS 'What each model replied for each text of a post, before any of it was checked';
COMMENT ON COLUMN proofreader_replies.proofreader IS 'The model, in proofreaders';
COMMENT ON COLUMN proofreader_replies.post_id IS 'The post; null for a made-up post of the exam';
COMMENT ON COLUMN proofreader_replies.request IS 'A digest of the post''s text and its thread: the request''s custom_id. In the exam, also of the model''s weights and options';
COMMENT ON COLUMN proofreader_replies.texts IS 'The texts that it was asked about: the post''s, and those above it';
COMMENT ON COLUMN proofreader_replies.parts IS 'The reply, or one for each part of a post that was split';
COMMENT ON COLUMN proofreader_replies.answered_at IS 'When it was stored, in UTC';
COMMENT ON COLUMN proofreader_replies.state IS
    'counts, outranked (by a model with a better exam), set aside (the thread has changed), unchecked (until the next ingest) or exam';

CREATE TABLE findings AS
SELECT
    ''::VARCHAR AS id, ''::VARCHAR AS post_id, ''::VARCHAR AS proofreader, ''::VARCHAR AS verdict, false AS overrules,
    false AS in_force, extracted AS measurement, [evidence] AS evidence
FROM extracted, evidence LIMIT 0;
COMMENT ON TABLE findings IS 'The rows that models'' replies give; rebuilt whenever their post is read';
COMMENT ON COLUMN findings.id IS 'The row''s id: that of the extracted row which it stands in for, if there is one';
COMMENT ON COLUMN findings.post_id IS 'The post that holds the number';
COMMENT ON COLUMN findings.proofreader IS 'The model, in proofreaders';
COMMENT ON COLUMN findings.verdict IS 'confirms, corrects or dismisses the extracted row, or adds one that the rules missed';
COMMENT ON COLUMN findings.overrules IS 'True if it corrects or dismisses a row that was trusted';
COMMENT ON COLUMN findings.in_force IS 'True if it is in measurements; false where a person has decided the number';
COMMENT ON COLUMN findings.measurement IS 'The row as the model reads it';
COMMENT ON COLUMN findings.evidence IS 'The words behind its fields, which are in the table evidence while it is in force';

COMMENT ON TABLE overruled_evidence IS 'What the rules quoted for the fields that a decision has changed, or for a row that a finding stands in for';

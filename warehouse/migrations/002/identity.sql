CREATE TABLE ingested_files (
    id VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    is_named BOOLEAN NOT NULL,
    path VARCHAR,
    written TIMESTAMP NOT NULL,
    turn BIGINT NOT NULL,
    ingested TIMESTAMP NOT NULL
);
COMMENT ON TABLE ingested_files IS 'Each content that was ingested, once for each path where it lay';
COMMENT ON COLUMN ingested_files.id IS 'A digest of the file''s posts';
COMMENT ON COLUMN ingested_files.source IS 'The file''s name, or the name given with --source';
COMMENT ON COLUMN ingested_files.is_named IS 'True if the name was given with --source';
COMMENT ON COLUMN ingested_files.path IS 'Where the file lay; null for stdin';
COMMENT ON COLUMN ingested_files.written IS 'When this content was written, in UTC, which dates edits that have no date';
COMMENT ON COLUMN ingested_files.turn IS 'The order of files that were written at one time';
COMMENT ON COLUMN ingested_files.ingested IS 'When it was last ingested, in UTC';

CREATE TABLE post_copies (
    file_id VARCHAR NOT NULL,
    position BIGINT NOT NULL,
    post_id VARCHAR NOT NULL,
    parent_id VARCHAR,
    given_id VARCHAR NOT NULL,
    given_parent_id VARCHAR,
    given_thread VARCHAR,
    author VARCHAR,
    url VARCHAR,
    created TIMESTAMP,
    edited TIMESTAMP,
    unedited BOOLEAN NOT NULL,
    text_digest VARCHAR NOT NULL,
    is_stub BOOLEAN NOT NULL
);
COMMENT ON TABLE post_copies IS 'What each file said of each post. A row of posts is made from its copies';
COMMENT ON COLUMN post_copies.file_id IS 'The file, in ingested_files';
COMMENT ON COLUMN post_copies.position IS 'Which of the file''s posts it is, from 0';
COMMENT ON COLUMN post_copies.post_id IS 'The post that this is a copy of';
COMMENT ON COLUMN post_copies.parent_id IS 'The post that it replies to, which may be missing';
COMMENT ON COLUMN post_copies.given_id IS 'Its id in that file';
COMMENT ON COLUMN post_copies.given_parent_id IS 'Its parent''s id in that file';
COMMENT ON COLUMN post_copies.given_thread IS 'Its thread''s id in that file';
COMMENT ON COLUMN post_copies.author IS 'Who wrote it';
COMMENT ON COLUMN post_copies.url IS 'Where it was published';
COMMENT ON COLUMN post_copies.created IS 'When it was written, in UTC';
COMMENT ON COLUMN post_copies.edited IS 'When it was last edited, in UTC';
COMMENT ON COLUMN post_copies.unedited IS 'True if the file records edits, and has none for this copy';
COMMENT ON COLUMN post_copies.text_digest IS 'Names its text, which is in posts or in earlier_texts';
COMMENT ON COLUMN post_copies.is_stub IS 'True if its text is empty, or only a site''s mark of removal';

CREATE TABLE earlier_texts (
    post_id VARCHAR NOT NULL,
    text_digest VARCHAR NOT NULL,
    edited TIMESTAMP,
    source VARCHAR NOT NULL,
    text VARCHAR NOT NULL
);
COMMENT ON TABLE earlier_texts IS 'Every text that a post has had, but for the current one';
COMMENT ON COLUMN earlier_texts.post_id IS 'The post';
COMMENT ON COLUMN earlier_texts.text_digest IS 'The start of the text''s SHA-256';
COMMENT ON COLUMN earlier_texts.edited IS 'When the post got this text, in UTC, if the input says';
COMMENT ON COLUMN earlier_texts.source IS 'The first file that brought it, or the name given with --source';
COMMENT ON COLUMN earlier_texts.text IS 'The title as the first line, then the body';

CREATE TABLE former_post_ids (
    former_id VARCHAR NOT NULL,
    post_id VARCHAR NOT NULL
);
COMMENT ON TABLE former_post_ids IS 'The posts whose id held a path in format 1. Their rows keep their ids by it';
COMMENT ON COLUMN former_post_ids.former_id IS 'The id in format 1';
COMMENT ON COLUMN former_post_ids.post_id IS 'The id now';

CREATE TABLE forgotten_marks (
    subject VARCHAR NOT NULL,
    mark VARCHAR NOT NULL
);
COMMENT ON TABLE forgotten_marks IS 'Digests by which an ingest leaves out the posts and authors that were forgotten';
COMMENT ON COLUMN forgotten_marks.subject IS 'A digest of what was given to `forget`';
COMMENT ON COLUMN forgotten_marks.mark IS 'A digest of an author, an id, or a text with its author or date';

ALTER TABLE posts ADD COLUMN text_digest VARCHAR DEFAULT '';
COMMENT ON COLUMN posts.text_digest IS 'The start of the text''s SHA-256';
COMMENT ON COLUMN posts.id IS 'A site-wide id as it is; any other id after a digest, or its --source, and a colon';
COMMENT ON COLUMN posts.source IS 'The name of the first file that brought this text, or the name given with --source';
COMMENT ON COLUMN posts.given_id IS 'The id that the first file gave it';
COMMENT ON COLUMN posts.is_stub IS 'True if the text is empty, or only a site''s mark of removal';

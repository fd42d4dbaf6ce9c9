CREATE OR REPLACE MACRO text_before(text, start_char, width) AS
    substr(text, greatest(start_char - width, 0) + 1, least(start_char, width));
COMMENT ON MACRO text_before IS 'Up to `width` characters before a span';

CREATE OR REPLACE MACRO quote_around(text, start_char, end_char) AS trim(regexp_replace(
    regexp_replace(
        text_before(text, start_char, 160), '(?s)^.*\n([^\n]{20,}|[^\n]+\n+[^\n]*)$|^\S*\s(.{130,})$', '\1\2'
    )
    || substr(text, start_char + 1, end_char - start_char)
    || regexp_replace(substr(text, end_char + 1, 120), '(?s)^([^\n]*)\n.*$|^(.{90,})\s\S*$', '\1\2'),
    '\s+', ' ', 'g'
));
COMMENT ON MACRO quote_around IS 'The line around a span, in whole words; with the line above if little precedes it';

-- A join copies a post's text for each of its rows, so posts are cut into overlapping stretches first.
CREATE OR REPLACE MACRO quotes_of(source) AS TABLE
WITH stretches AS (
    SELECT
        id, digest, stretch, regexp_extract(text[:200], '^[^\n]*\n') AS title,
        greatest(stretch * 4000 - 200, 0) AS first_char,
        CASE WHEN strlen(text) < 4000 THEN text ELSE substr(text, first_char + 1, 4600) END AS passage
    FROM (
        SELECT *, md5_number_lower(text) AS digest, unnest(range(strlen(text) // 4000 + 1)) AS stretch
        FROM posts_with_rows()
    )
),
worded AS (
    SELECT
        given.id, start_char, post_id, digest AS post_digest,
        quote_around(passage, start_char - first_char, end_char - first_char) AS quote,
        -- The text after the number, then that before it: each end of this lies next to the number.
        lower(substr(passage, end_char - first_char + 1, 40) || text_before(passage, start_char - first_char, 40))
            AS wording,
        remarks_in(
            lower(title), lower(text_before(passage, start_char - first_char, 160)),
            lower(regexp_extract(substr(passage, end_char - first_char + 1, 80), '^[^\n]*'))
        ) AS remarks
    FROM query_table(source) AS given
    LEFT JOIN stretches ON stretches.id = given.post_id AND stretch = start_char // 4000
)
SELECT
    id, start_char, post_id, post_digest, quote, remarks,
    CASE WHEN length(wording) >= 30 THEN md5_number_lower(left(wording, 40)) END AS followed_by,
    CASE WHEN length(wording) >= 30 THEN md5_number_lower(right(wording, 40)) END AS preceded_by
FROM worded;
COMMENT ON MACRO TABLE quotes_of IS 'The words around the numbers of some rows, read from their posts';

-- Reading one post's text unpacks that of thousands, so questions read this table instead.
CREATE OR REPLACE TABLE measurement_quotes AS FROM quotes_of('all_measurements');
COMMENT ON TABLE measurement_quotes IS
    'The words around each number, as of the last ingest. It only saves time, and may lack rows';
COMMENT ON COLUMN measurement_quotes.id IS 'The row''s id';
COMMENT ON COLUMN measurement_quotes.start_char IS 'Where its number starts';
COMMENT ON COLUMN measurement_quotes.post_id IS 'The post that holds the number';
COMMENT ON COLUMN measurement_quotes.post_digest IS 'A digest of that post''s text, which tells of an edit';
COMMENT ON COLUMN measurement_quotes.quote IS 'The words around the number';
COMMENT ON COLUMN measurement_quotes.remarks IS 'What those words say of the run: trouble, before, after...';
COMMENT ON COLUMN measurement_quotes.followed_by IS
    'A digest of the 40 characters after the number; null if the post is too short';
COMMENT ON COLUMN measurement_quotes.preceded_by IS
    'A digest of the 40 characters before the number; null likewise';

CREATE OR REPLACE MACRO with_sources(source) AS TABLE
WITH unquoted AS (
    SELECT id, post_id, start_char, end_char FROM measurements ANTI JOIN measurement_quotes USING (id, start_char)
)
SELECT
    given.*, author, created, coalesce(url, reddit_link(given.post_id, thread_id)) AS link,
    quote, remarks, followed_by, preceded_by
FROM query_table(source) AS given
LEFT JOIN (FROM measurement_quotes UNION ALL FROM quotes_of('unquoted')) USING (id, start_char)
LEFT JOIN posts_with_rows() AS post ON post.id = given.post_id;
COMMENT ON MACRO TABLE with_sources IS 'Rows with their post''s author, date and link, and the words around the number';

CREATE VIEW quoted_measurements AS
SELECT * EXCLUDE (remarks, followed_by, preceded_by) FROM with_sources('measurements');
COMMENT ON VIEW quoted_measurements IS 'Every measurement with its author, link and quote, as `export` writes it';
COMMENT ON COLUMN quoted_measurements.link IS 'Where the post was published, if the input or a Reddit id gives it';
COMMENT ON COLUMN quoted_measurements.quote IS 'The words around the number';

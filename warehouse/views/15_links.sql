-- Reddit's dumps give no address for a comment, but its ids spell one.
CREATE OR REPLACE MACRO reddit_link(post_id, thread_id) AS CASE
    WHEN regexp_full_match(post_id, 't3_[0-9a-z]+') THEN 'https://www.reddit.com/comments/' || post_id[4:] || '/'
    WHEN regexp_full_match(post_id, 't1_[0-9a-z]+') AND regexp_full_match(thread_id, 't3_[0-9a-z]+')
        THEN 'https://www.reddit.com/comments/' || thread_id[4:] || '/_/' || post_id[4:] || '/'
END;
COMMENT ON MACRO reddit_link IS 'The address of a Reddit post, or of a comment whose thread is known; else null';

-- Most posts hold no speed, and joining them all would take longer than the rest of an answer.
CREATE OR REPLACE MACRO posts_with_rows() AS TABLE
FROM posts WHERE may_hold_speed
UNION ALL
FROM posts SEMI JOIN decision_effects ON decision_effects.post_id = posts.id WHERE NOT may_hold_speed;
COMMENT ON MACRO TABLE posts_with_rows IS 'The posts that may have a measurement';

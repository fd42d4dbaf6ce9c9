ALTER TABLE decisions ADD COLUMN origin JSON;
ALTER TABLE decisions ADD COLUMN grounds JSON;
ALTER TABLE decisions ADD COLUMN imported_at TIMESTAMP;
ALTER TABLE decisions ADD COLUMN waits BOOLEAN DEFAULT false;
COMMENT ON TABLE decisions IS 'The log of review decisions; decision_log is easier to read';
COMMENT ON COLUMN decisions.origin IS 'Digests of the post''s author, time and parent, by which another warehouse finds it';
COMMENT ON COLUMN decisions.grounds IS
    'What the rules read then, with digests of the posts above and of the taught names, to tell what has changed';
COMMENT ON COLUMN decisions.imported_at IS 'When it was imported, in UTC; null if it was decided here';
COMMENT ON COLUMN decisions.waits IS 'True for an imported entry whose post has not come';
COMMENT ON COLUMN decision_effects.state IS
    'holds, superseded, stale (its number or setup has changed) or waiting (for its post)';
COMMENT ON COLUMN decision_effects.status IS 'accepted, corrected, rejected or unreviewed; null where there is no row';
COMMENT ON COLUMN decision_effects.measurement IS 'The row as the decision leaves it, or as it went back to review';

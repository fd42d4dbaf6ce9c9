CREATE OR REPLACE MACRO is_trusted(status, confidence) AS
    status IN ('accepted', 'corrected') OR confidence >= $TRUSTED_CONFIDENCE;
COMMENT ON MACRO is_trusted IS 'Whether a row was reviewed or has a confidence of $TRUSTED_CONFIDENCE or more';

CREATE VIEW trusted_speeds AS
SELECT *
FROM measurements
WHERE metric IN ('decode', 'prefill', 'end_to_end', 'ttft')
    AND basis <> 'estimated'
    AND is_trusted(status, confidence);
COMMENT ON VIEW trusted_speeds IS
    'Speeds and first-token times that are no estimates, and were reviewed or have a confidence of $TRUSTED_CONFIDENCE or more';

-- What an author says of a run, beside its number. The words are in lower case. A remark alone sets no run apart:
-- `speed_figures` asks too whether the figure is low.

CREATE OR REPLACE MACRO any_words(words) AS '\b(' || array_to_string(words, '|') || ')\b';
COMMENT ON MACRO any_words IS 'A pattern for any of some patterns, as whole words';

CREATE OR REPLACE MACRO tells_of_trouble(words) AS regexp_matches(words, any_words([
    'broke', 'broken', 'regress(ed|ion)', 'misconfigured', 'bugged', 'throttl(ed|ing)',
    'something( is|.s| must be| seems)? (\w+ )?(wrong|off)', 'doing (\w+ )?wrong', 'what(.s| is) wrong',
    '(so|too|very|super|extremely|painfully|terribly|unusually|unexpectedly|really) (slow|low|poor|bad)',
    '(slow|low|poor|bad|terrible|awful|abysmal|horrible) (performance|speeds?|inference|throughput|tps)',
    '(slower|lower|worse) than (expected|it should)', 'is (this|that) (normal|expected)',
    '(i|i.m|am|but|why) (\w+ )?only (get|getting|see|seeing)', 'fell back to', 'falling back to'
]));
COMMENT ON MACRO tells_of_trouble IS 'Whether words say that something does not work as it should';

CREATE OR REPLACE MACRO leads_to_a_before(words) AS regexp_matches(words, '~~[^\w]{0,3}$|' || any_words([
    'before', 'previously', 'used to', 'initially', 'originally', 'at first', 'started (at|with)', 'stuck at',
    'was (only )?getting'
]) || '[^.!?\n\d]{0,40}$|\bfrom (about |around |like |a |only )*[^\w]{0,4}$')
    AND NOT regexp_matches(words, '\bto\W*$');
COMMENT ON MACRO leads_to_a_before IS 'Whether the words before a number tell of how things were';

CREATE OR REPLACE MACRO follows_a_before(words) AS regexp_matches(words, '^[^\d.,\n]{0,14}((->|→)\W*\d|\bbefore\b)');
COMMENT ON MACRO follows_a_before IS 'The same for the words after it';

CREATE OR REPLACE MACRO leads_to_an_after(words) AS regexp_matches(words, any_words([
    'fixed', 'solved', 'managed to', '(got|brought|bumped|pushed) (it|this|that|me) (up )?to', 'now (i )?(get|getting)',
    '(after|by) (updating|upgrading|tuning|rebuilding|fixing)', '(went|jumped|shot) up to'
]) || '[^\n]{0,80}$');
COMMENT ON MACRO leads_to_an_after IS 'Whether the words before a number tell of a fix';

-- The gap between a stream's chunks leaves out the time that other requests' prompts take.
CREATE OR REPLACE MACRO names_another_measure(words) AS
    regexp_matches(words, any_words(['itl', 'inter.token latency', 'p9\d (tpot|ttft)']) || '(ms|[^a-z\n])*$');
COMMENT ON MACRO names_another_measure IS 'Whether a number''s label is that of a tail or of inter-token latency';

CREATE OR REPLACE MACRO remarks_in(title, before, after) AS list_filter([
    if(tells_of_trouble(concat_ws(' ', title, before, after)), 'trouble', NULL),
    if(leads_to_a_before(before) OR follows_a_before(after), 'before', NULL),
    if(leads_to_an_after(before), 'after', NULL),
    if(regexp_matches(before || after, any_words(['mtp', 'draft\w*', 'specul\w+', 'dflash'])), 'drafting', NULL),
    if(names_another_measure(before), 'aside', NULL)
], lambda remark: remark IS NOT NULL);
COMMENT ON MACRO remarks_in IS 'What the words around a number say: trouble, before, after, drafting, aside';

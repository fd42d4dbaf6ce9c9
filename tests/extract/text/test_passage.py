from benchsift.extract.text.passage import PassageReader, Phrase

PHRASES = [("kv", 1), ("kv cache", 2), ("KV-cache", 3), ("cache type", 4)]
READER = PassageReader(Phrase("cache", text, value) for text, value in PHRASES)


def test_hits_come_by_their_start_and_the_longest_first():
    hits = READER.read("the KV cache type").hits("cache")
    assert [(hit.start, hit.end, hit.value) for hit in hits] == [(4, 12, 2), (4, 12, 3), (4, 6, 1), (7, 17, 4)]


def test_the_longest_hits_do_not_overlap_but_keep_each_value():
    assert [hit.value for hit in READER.read("KV cache type, kv").longest_hits("cache")] == [2, 3, 1]


def test_a_word_that_no_phrase_has_parts_its_neighbours():
    assert [hit.value for hit in READER.read("kv zebra cache").hits("cache")] == [1]

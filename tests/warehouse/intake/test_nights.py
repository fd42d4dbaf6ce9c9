"""Random nights of scrapes end as a simple model of the forum says that they should."""

import json
import os
import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import pytest

from benchsift import ingest

START = datetime(2025, 3, 1)
CARDS = ["RTX 3090", "RTX 4090", "RTX 3060", "Tesla P40"]
ID_STYLES = ["of the site", "steady", "row numbers"]
# More seeds find rarer faults: NIGHT_SEEDS=300 pytest tests/warehouse/intake/test_nights.py
SEEDS = int(os.environ.get("NIGHT_SEEDS", 6))


@dataclass(eq=False)
class TruePost:
    number: int
    author: str
    created: datetime
    parent: "TruePost | None"
    speed: int
    card: str
    remarks: int = 0
    edited: datetime | None = None
    is_removed: bool = False

    @property
    def text(self):
        return f"Qwen3-8B Q4_K_M on my {self.card} gets {self.speed} t/s." + " Edit: a typo." * self.remarks


@dataclass
class Forum:
    """`seen` has the latest text that a scrape brought of each post, and `all_texts` every one."""

    chance: random.Random
    id_style: str
    posts: list = field(default_factory=list)
    seen: dict = field(default_factory=dict)
    all_texts: set = field(default_factory=set)
    day: int = 0

    def live_a_day(self):
        chance, self.day = self.chance, self.day + 1
        today = START + timedelta(days=self.day)
        for post in chance.sample(self.posts, len(self.posts) // 3):
            change = chance.choice(["remark", "remark", "speed", "card", "removal"])
            post.is_removed |= change == "removal"
            post.remarks += change == "remark"
            # A changed setup never returns, as that would revive a decision.
            post.speed += change == "speed"
            post.card = CARDS[min(CARDS.index(post.card) + (change == "card"), len(CARDS) - 1)]
            post.edited = today
        for minute in sorted(chance.sample(range(600), 5)):
            parent = chance.choice([None, *self.posts[-6:]])
            created = today + timedelta(minutes=minute, seconds=chance.randrange(1, 60))
            # Few speeds and cards, so that different people often write the same words.
            setup = chance.choice([30, 40]), chance.choice(CARDS[:2])
            self.posts.append(TruePost(len(self.posts), chance.choice("abcd") * 3, created, parent, *setup))

    def scrape(self):
        """Some posts, each with all above it, in any order."""
        chosen = {}
        for post in self.chance.sample(self.posts, max(len(self.posts) // 2, 3)):
            while post:
                chosen[post], post = None, post.parent
        order = self.chance.sample(list(chosen), len(chosen))
        ids = {
            post: {"of the site": f"t1_a{post.number}", "steady": 100 + post.number}.get(self.id_style, row)
            for row, post in enumerate(order, 1)
        }
        for post in (post for post in order if not post.is_removed):
            self.seen[post] = post.text
            self.all_texts.add((post.created, post.text))
        return [
            {
                "id": ids[post],
                "parent_id": ids.get(post.parent),
                "author": post.author,
                "created": post.created.isoformat(),
                "edited": post.edited.isoformat() if post.edited else False,
                "text": "[removed]" if post.is_removed else post.text,
            }
            for post in order
        ]

    def file_name(self):
        return self.chance.choice(["tonight.jsonl", "tonight.jsonl", f"{self.day}.jsonl", "old/tonight.jsonl"])

    def expected_posts(self):
        return sorted(
            (post.created, post.author, text, post.parent and post.parent.created) for post, text in self.seen.items()
        )


POSTS = """
    SELECT post.created, post.author, post.text, parent.created
    FROM posts post LEFT JOIN posts parent ON parent.id = post.parent_id WHERE NOT post.is_stub ORDER BY ALL
"""
ALL_TEXTS = """
    SELECT created, text FROM posts WHERE NOT is_stub
    UNION SELECT created, earlier.text FROM earlier_texts earlier JOIN posts ON id = post_id
    WHERE earlier.text <> '[removed]'
"""


@pytest.mark.parametrize("seed", range(SEEDS))
def test_posts_are_the_forums_in_whatever_order_the_nights_come(seed, shelf):
    chance = random.Random(seed)
    forum = Forum(chance, ID_STYLES[seed % 3])
    nights = []
    for _ in range(5):
        forum.live_a_day()
        nights.append(forum.scrape())
    for night in chance.sample(nights + nights[:1], 6):
        shelf.add(*night, name=forum.file_name())
    assert shelf.sql(POSTS) == forum.expected_posts()
    assert set(shelf.sql(ALL_TEXTS)) == forum.all_texts


@pytest.mark.parametrize("seed", range(SEEDS // 3))
def test_decisions_stay_with_their_posts_until_the_run_changes(seed, cli, db, sql, faults, tmp_path):
    chance = random.Random(seed)
    forum = Forum(chance, ID_STYLES[2 - seed % 3])
    decided = {}
    for _ in range(4):
        forum.live_a_day()
        file = tmp_path / forum.file_name()
        file.parent.mkdir(exist_ok=True)
        file.write_text("".join(json.dumps(record) + "\n" for record in forum.scrape()))
        ingest(file, db)
        if chance.random() < 0.5:
            ingest(file.rename(tmp_path / f"moved-{forum.day}.jsonl"), db)
        rows = sql("SELECT created, row.id, status FROM all_measurements row JOIN posts ON posts.id = post_id")
        runs = {post.created: text.partition(" Edit")[0] for post, text in forum.seen.items()}
        assert sorted((created, status) for created, _, status in rows) == sorted(
            (created, decided.get((created, run), "unreviewed")) for created, run in runs.items()
        )
        action = chance.choice(["accept", "reject"])
        chosen = chance.sample(sorted(rows), len(rows) // 2)
        assert cli(action, *(row_id for _, row_id, _ in chosen)).exit_code == 0
        decided |= {(created, runs[created]): f"{action}ed" for created, _, _ in chosen}
    assert (sql(POSTS), faults()) == (forum.expected_posts(), [])

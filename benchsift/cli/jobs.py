"""The commands by job, each with an example, as `--help` shows them."""

JOBS = {
    "Read posts": {
        "ingest": "benchsift ingest scrapes/",
        "extract": "benchsift extract post.txt",
        "forget": "benchsift forget --source wrong.csv",
    },
    "Ask": {
        "estimate": 'benchsift estimate --model "qwen3 32b" --hardware 3090',
        "speeds": 'benchsift speeds --model "qwen3 30b" --hardware 3090',
        "compare": "benchsift compare 3090 4090",
        "query": 'benchsift query "FROM trusted_speeds LIMIT 5"',
    },
    "Publish": {
        "site": "benchsift site -o site",
        "report": "benchsift report -o speeds.html",
        "export": "benchsift export -o speeds.parquet",
    },
    "Review": {
        "review": "benchsift review --interactive",
        "proofread": "benchsift proofread --server http://localhost:8080",
        "explain": "benchsift explain 9a62ae",
        "accept": "benchsift accept 9a62ae 7c5f65",
        "reject": "benchsift reject 9a62ae",
        "correct": 'benchsift correct 9a62ae hardware="2x 3090"',
        "merge": "benchsift merge 9a62ae 7c5f65",
        "add": "benchsift add t1_abc123 23 --like 9a62ae",
        "undo": "benchsift undo",
        "decisions": "benchsift decisions export log.jsonl",
    },
    "Teach and measure": {
        "names": 'benchsift names alias hardware "big green" "RTX 3090"',
        "evaluate": "benchsift evaluate my-labels/",
    },
}
EXAMPLES = {name: example for examples in JOBS.values() for name, example in examples.items()}

#!/bin/sh
# Writes this folder's files with the `benchsift` on PATH, which must be that of commit e094c24, from its samples.
# Usage: make.sh THAT_CHECKOUT
set -eu
here=$(cd "$(dirname "$0")" && pwd)
folder=/tmp/made-up-user/scrapes
mkdir -p $folder
cp "$1/corpus/samples/posts.jsonl" $folder
cd $folder
echo 'Qwen3-14B Q8_0 on my RTX 4090 gets 47.5 t/s' > notes.txt
echo '{"id": "t1_abc", "author": "made-up-0", "text": "Qwen3-8B Q8_0 on my RTX 3060 gets 28.5 t/s"}' > reddit.jsonl
echo '{"id": 1, "text": "Gemma 3 12B Q4_0 on my RTX 3060 gets 33.5 t/s"}' > named.jsonl
benchsift ingest posts.jsonl notes.txt reddit.jsonl
benchsift ingest named.jsonl --source forum
row() { benchsift query --format csv "SELECT min(id) FROM measurements WHERE value = $1" | tail -n 1; }
benchsift correct "$(row 191)" quant=Q5_K_M
benchsift reject "$(row 47.5)"
benchsift accept "$(row 28.5)" "$(row 33.5)"
benchsift reject "$(row 148)"
benchsift undo
benchsift decisions export > "$here/decisions.jsonl"
python -c "
import duckdb
with duckdb.connect('benchsift.duckdb') as db:
    db.execute('CREATE TABLE rows_then AS SELECT id, post_id, value, model, hardware, quant, status FROM all_measurements')
    db.execute('CREATE VIEW my_view AS SELECT count(*) AS speeds FROM trusted_speeds')
"
xz -9 < benchsift.duckdb > "$here/warehouse.duckdb.xz"
xz -9 < posts.jsonl > "$here/posts.jsonl.xz"
rm -r /tmp/made-up-user

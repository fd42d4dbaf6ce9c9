from benchsift.normalize.canonical import Device


def test_trusted_speeds_leaves_out_estimates_doubts_and_other_metrics(store, make_row, sql):
    store(
        [
            make_row(1),
            make_row(2, confidence=0.8, basis="cited"),
            make_row(3, metric="ttft"),
            make_row(4, confidence=0.79),
            make_row(5, basis="estimated"),
            make_row(6, metric="vram"),
        ]
    )
    assert sql("SELECT value FROM trusted_speeds ORDER BY value") == [(1,), (2,), (3,)]
    assert sql("SELECT count(*), min(status) FROM measurements") == [(6, "unreviewed")]


def test_a_run_has_its_numbers_side_by_side(store, make_row, sql):
    run = {"post_id": "t1_a", "run_id": "first"}
    store(
        [
            make_row(900, metric="prefill", depth=512, confidence=0.7, **run),
            make_row(35, start_char=10, engine="vLLM", **run),
            make_row(21, start_char=20, metric="vram", confidence=0.1, **run),
            make_row(12),
            make_row(99, basis="estimated"),
            make_row(300, metric="power"),
        ]
    )
    assert sql("SELECT decode, prefill, vram, engine, confidence, trusted FROM runs ORDER BY decode") == [
        (12, None, None, None, 0.95, True),
        (35, 900, 21, "vLLM", 0.7, False),
    ]


def test_hardware_is_unnested_with_its_specs(store, make_row, sql):
    store([make_row(hardware=[Device("RTX 3090", 2, 24), Device("Foocard 9", None)]), make_row(hardware=None)])
    assert sql("SELECT name, count, memory_gb, vendor FROM measurement_hardware ORDER BY name") == [
        ("Foocard 9", None, None, None),
        ("RTX 3090", 2, 24, "NVIDIA"),
    ]


def test_flags_are_unnested(store, make_row, sql):
    store([make_row(flags={"gpu_layers": 99, "flash_attention": True, '--odd."name"': "a'b"}), make_row()])
    assert sql("SELECT name, value, number FROM measurement_flags ORDER BY name") == [
        ('--odd."name"', "a'b", None),
        ("flash_attention", "true", None),
        ("gpu_layers", "99", 99),
    ]

"""A table, list or log is decided once, and each row keeps only its exceptions."""

import pytest

from benchsift.corpus.post import Post
from benchsift.extract.linking.relations import Relation
from benchsift.extract.pipeline import Pipeline
from benchsift.gazetteers.loader import shipped_gazetteers

OPENING = "Results\n\nPhi-4 on my RTX 3090. It is faster than a P40.\n\n"
BLOCKS = {
    "table": "| Quant | t/s |\n|---|---|\n| Q4_K_M | 71.5 |\n| Q6_K | 60.2 |\n| Q8_0 | 48.9 |",
    "list": "- Q4_K_M: 71.5 t/s\n- Q6_K: 60.2 t/s\n- Q8_0: 48.9 t/s",
}


@pytest.fixture(scope="module")
def link():
    pipeline = Pipeline(shipped_gazetteers())

    def results(text, **options):
        (thread,) = pipeline.read([Post("1", text)])
        return pipeline.link(thread, pipeline.weights, **options).results

    return results


@pytest.mark.parametrize("block", BLOCKS)
def test_rows_share_the_choices_that_they_do_not_make(link, block):
    results = link(OPENING + BLOCKS[block])
    assert [result.value("quant") for result in results] == ["Q4_K_M", "Q6_K", "Q8_0"]
    assert len({id(result.choices["hardware"]) for result in results}) == 1


def test_a_choice_keeps_its_runner_up_but_not_its_ranking(link):
    choice = link(OPENING + BLOCKS["table"])[0].choices["hardware"]
    assert [device.name for device in choice.value] == ["RTX 3090"]
    assert choice.relation is Relation.SAME_SECTION
    assert choice.rivals >= 1
    assert 0 < choice.runner_up_probability < choice.probability
    assert not choice.alternatives


def test_the_whole_ranking_is_kept_on_request(link):
    choice = link(OPENING + BLOCKS["table"], keeps_rankings=True)[0].choices["hardware"]
    assert sum(each.probability for each in choice.alternatives) == pytest.approx(1)


def test_the_flags_of_a_command_go_together(results):
    text = (
        "Phi-4, two ways\n\nllama-server -m phi-4.gguf -ngl 99 -b 2048 -t 8\n\nThat gives 71 t/s.\n\n"
        "llama-server -m phi-4.gguf -ngl 20 -b 512 -t 16\n\nThat gives 12 t/s."
    )
    assert results(text, "flags.gpu_layers flags.batch flags.threads") == [(99, 2048, 8), (20, 512, 16)]

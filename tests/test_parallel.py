import multiprocessing

from wikismith.core.parallel import parallel_map


def use_the_pool():
    assert parallel_map(abs, range(-99, 1), workers=2, activity="test") == list(range(99, -1, -1))


def test_a_child_process_that_used_the_pool_ends():
    child = multiprocessing.get_context("spawn").Process(target=use_the_pool)
    child.start()
    child.join(120)
    try:
        assert child.exitcode == 0
    finally:
        child.kill()

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from checker.run.workers import InternalError, Workers

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def call(workers, expression, seconds=30):
    """Runs the test's own Python expressions in a worker, one after another."""
    return workers.submit(workers.call, map, eval, expression, seconds=seconds).result()


def is_running(pid):
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


@pytest.fixture(scope="module")
def own():
    with Workers(1) as workers:
        yield workers


def test_a_worker_stays_warm_and_uses_one_blas_thread(own):
    asked = ["__import__('os').getpid()", "__import__('os').environ['OPENBLAS_NUM_THREADS']"]
    first, second = call(own, asked), call(own, asked)
    assert first.items == second.items
    assert first.items[0] != os.getpid()
    assert first.items[1] == "1"


def test_a_job_that_ignores_its_limit_is_killed_and_keeps_what_it_had_yielded(own):
    answer = call(own, ["1", "sum(range(10**18))"], seconds=0.2)
    assert (answer.items, answer.stopped) == ((1,), "stopped at the time limit of 0.2 s")
    assert call(own, ["2"]).items == (2,)


def test_waiting_for_the_processor_costs_a_job_nothing(own):
    answer = call(own, ["__import__('time').sleep(1) or 1"], seconds=0.2)
    assert (answer.items, answer.stopped) == ((1,), None)


def test_a_job_that_stalls_is_ended_by_the_wall_clock(own, monkeypatch):
    monkeypatch.setattr("checker.run.workers.PATIENCE", 0.1)
    answer = call(own, ["__import__('time').sleep(600)"], seconds=1)
    assert answer.stopped == "stopped after waiting 0.2 s for a worker that got too little CPU time"
    assert answer.seconds == 0  # so the answer is not remembered as a timeout


def test_a_limit_may_be_huge(own):
    assert call(own, ["2"], seconds=1e300).items == (2,)


def test_an_exception_is_an_internal_error(own):
    with pytest.raises(InternalError, match="ZeroDivisionError"):
        call(own, ["1/0"])
    assert call(own, ["2"]).items == (2,)


def test_a_dead_worker_costs_one_job(own):
    assert "died" in call(own, ["__import__('os').abort()"]).stopped
    assert call(own, ["2"]).items == (2,)


def test_a_worker_that_died_while_idle_costs_nothing(own):
    os.kill(call(own, ["__import__('os').getpid()"]).items[0], signal.SIGKILL)
    assert call(own, ["2"]).items == (2,)


@linux
def test_memory_is_capped(own):
    assert call(own, ["len(bytearray(5 * 2**30))"]).stopped == "stopped at the memory limit"


def test_printing_does_not_disturb_the_replies(own):
    assert call(own, ["print('noise', flush=True) or 3"]).items == (3,)


@linux
@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGKILL])
def test_no_busy_worker_outlives_its_parent(sign):
    script = (
        "from checker.run.engine import as_they_finish, quietly\n"
        "from checker.run.workers import Workers\n"
        "with Workers(1) as workers:\n"
        "    jobs = ['print(__import__(\"os\").getpid(), flush=True)', 'sum(range(10**18))']\n"
        "    next(as_they_finish([workers.submit(workers.call, map, eval, jobs, seconds=100)], '', quietly))\n"
    )
    interruptible = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, **interruptible) as parent:
        worker = int(parent.stderr.readline())
        assert worker != parent.pid
        assert is_running(worker)
        parent.send_signal(sign)
        parent.wait(60)
    assert eventually(lambda: not is_running(worker))


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import checker\nprint('once')\nprint(checker.check('x**2 >= 0').verdict)\n")
    done = subprocess.run([sys.executable, "-X", "dev", script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("once\nproved\n", "")

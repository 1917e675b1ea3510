"""Interruptions and faults, met by the real command in a process of its own."""

import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

# The command, except that the search for the last step prints its worker's id and then never ends.
STUCK = """
import os, sys
from checker.cli import main
from checker.run import jobs
from checker.run.workers import Workers

call = Workers.call

def stuck(self, job, *arguments, **options):
    if job is jobs.search and "6*x*y" in repr(arguments[0].goal):
        job, arguments = exec, ("import os, time; print(os.getpid(), flush=True); time.sleep(600)", {})
    return call(self, job, *arguments, **options)

Workers.call = stuck
sys.exit(main(["verify", "--jobs", "1", "--timeout", "500", "--format", "json"]))
"""


@pytest.fixture
def stuck(chain):
    """The running command and its busy worker's id."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    hears_ctrl_c = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen([sys.executable, "-c", STUCK], preexec_fn=hears_ctrl_c, **streams) as process:
        yield process, int(process.stderr.readline())
        process.kill()


@pytest.mark.parametrize(("sign", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_an_interrupted_run_leaves_valid_certificates_and_no_worker(stuck, stepcheck, sign, code):
    process, _ = stuck
    process.send_signal(sign)
    _, err = process.communicate(timeout=60)  # the worker shares standard error, so this waits for it too
    assert (process.returncode, "Traceback" in err) == (code, False)
    assert all(json.loads(file.read_text())["steps"] for file in Path("proofs").rglob("*.json"))
    outcome = stepcheck("verify")
    assert (outcome.code, outcome.err) == (0, "")


def test_a_killed_worker_costs_its_own_step(stuck):
    process, worker = stuck
    os.kill(worker, signal.SIGKILL)
    steps = json.loads(process.communicate(timeout=60)[0])["steps"]
    assert (process.returncode, [step["verdict"] for step in steps]) == (3, ["proved", "proved", "unknown"])
    assert "the worker process died" in steps[2]["reason"]


def test_a_disk_that_fills_leaves_no_half_written_file_and_4_gb_are_enough(start, chain):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9,) * 2)

    process = start("verify", "--jobs", "1", preexec_fn=limit, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"})
    out, err = process.communicate()
    assert (process.returncode, "3 proved" in out) == (0, True)
    assert "could not save certificates" in err
    assert not [path for path in Path("proofs").rglob("*") if path.is_file()]


def test_a_closed_pipe_ends_a_batch_quietly_and_each_answer_comes_before_the_next_line(start):
    process = start("batch", "-", "--jobs", "1", stdin=subprocess.PIPE)
    print('{"claim": "x <= x + 1"}', file=process.stdin, flush=True)
    assert json.loads(process.stdout.readline())["verdict"] == "proved"
    process.stdout.close()
    print('{"claim": "x <= x + 2"}', file=process.stdin, flush=True)
    assert (process.wait(60), process.stderr.read()) == (141, "")


LEMMA = 'from checker import Real, calc, lemma\n@lemma("a")\ndef a(x: Real):\n'
PAST_A_LIMIT = {
    "large.tex": ("a" * 8_000_001, "8 MB"),
    "loop.tex": (r"\def\a{\b\b}\def\b{\a\a} \[ \a \le 1 \]", "macro"),
    "deep.tex": (r"\[ " + "{" * 300 + "x" + "}" * 300 + r" \le 1 \]", "255"),
    "number.tex": (r"\[ " + "9" * 10_001 + r" \ge 1 \]", "digits"),
    "number.py": (f"{LEMMA}    calc({'9' * 4_301} >= x)", "digits"),
    "deep.py": (f"{LEMMA}    calc({'-' * 100_000}x <= 1)", "nested"),
    "doubling.py": (LEMMA + "    v0 = x\n" + "".join(f"    v{i + 1} = v{i}*v{i}\n" for i in range(80)), "long"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(stepcheck, write, name):
    text, said = PAST_A_LIMIT[name]
    outcome = stepcheck("verify", write(name, text))
    assert (outcome.code, said in outcome.err.splitlines()[0]) == (2, True)


@pytest.mark.parametrize(("arguments", "said"), [(["verfy"], "`stepcheck verify`"), (["check"], "required: CLAIM")])
def test_a_mistake_in_the_command_comes_first(stepcheck, arguments, said):
    outcome = stepcheck(*arguments)
    assert (outcome.code, said in outcome.err.splitlines()[0]) == (2, True)
